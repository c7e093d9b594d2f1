import type { Page } from "@playwright/test";
import { startOn, statusLine } from "./frame.ts";
import { type ChainNode, expect, test } from "./harness/index.ts";
import * as steps from "./steps.ts";

/** The methods of each request that the node counts, from now on. */
function watch(page: Page, node: ChainNode): string[][] {
  const requests: string[][] = [];
  page.on("request", (request) => {
    if (request.url() !== node.rpc || request.method() !== "POST") return;
    const methods = [request.postDataJSON()].flat().map(({ method }) => method);
    if (!methods[0].startsWith("sandbox_")) requests.push(methods);
  });
  return requests;
}

test("one request after a write brings the docket, the funds and the case", async ({
  page,
  startNode,
}) => {
  const node = await startNode("--kind", "legacy-studio", "--no-rate-limits");
  await startOn(page, node);
  await steps.sealCase(page);
  await steps.actAs(page, "Worker");
  const requests = watch(page, node);
  await steps.submitText(page);
  await steps.expectStatus(page, "SUBMITTED");

  const isLook = (methods: string[]): boolean =>
    /TransactionByHash|TransactionStatus/.test(`${methods}`);
  const sent = requests.findIndex((methods) => methods.includes("eth_sendRawTransaction"));
  expect(requests.slice(sent + 1).filter((methods) => !isLook(methods))).toEqual([
    ["gen_call", "gen_call", ...Array(5).fill("eth_getBalance"), "gen_call"],
  ]);
});

test("one request after an opening brings the docket and the new case", async ({
  page,
  startNode,
}) => {
  const node = await startNode("--kind", "legacy-studio", "--no-rate-limits");
  await startOn(page, node);
  const requests = watch(page, node);
  await steps.sealCase(page);
  const sent = requests.findIndex((methods) => methods.includes("eth_sendRawTransaction"));
  expect(requests.slice(sent).filter((methods) => methods.includes("gen_call"))).toHaveLength(1);
});

test("near a Studio's limit the app waits, says so, and is never refused", async ({
  page,
  startNode,
}) => {
  const node = await startNode("--kind", "legacy-studio");
  await startOn(page, node);
  await steps.goTo(page, "Settings");
  const waiting = statusLine(page).getByText(/Waiting up to \d+ s to stay within/);
  // The faucet answers at once, where each run of the contract takes a second.
  await expect(async () => {
    await steps.button(page, "Top up").dispatchEvent("click");
    expect(await waiting.isVisible()).toBe(true);
  }).toPass({ intervals: [100] });
  await expect(page.getByText("Stale:")).toBeHidden();

  // What was asked for goes ahead even if the user turns to another tab meanwhile.
  await page.evaluate(() => Object.defineProperty(document, "hidden", { value: true }));
  const counted = async (): Promise<number> =>
    (await node.call<{ requests: number }>("sandbox_traffic")).requests;
  await expect.poll(counted, { timeout: 90_000 }).toBeGreaterThan(30);
  await expect(statusLine(page)).toContainText("live", { timeout: 75_000 });
  expect(await node.call("sandbox_traffic")).toMatchObject({ limited: 0 });
});
