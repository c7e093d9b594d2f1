import type { BrowserContext, Page } from "@playwright/test";
import { arriveAt, rows, SAMPLES, startOn, statusLine, stored, wire } from "./frame.ts";
import { type ChainNode, expect, test } from "./harness/index.ts";
import * as steps from "./steps.ts";
import { actAs, addressOf, button, goTo } from "./steps.ts";

async function anotherTab(context: BrowserContext): Promise<Page> {
  const other = await context.newPage();
  await other.goto("./");
  await expect(statusLine(other)).toContainText("live");
  return other;
}

/** The node answers each request that matches at once, but the tab hears only after `delay`. */
async function delayAnswers(
  context: BrowserContext,
  node: ChainNode,
  pattern: RegExp,
  delay: (tab: Page) => Promise<unknown>,
): Promise<void> {
  await context.route(node.rpc, async (route, request) => {
    if (!pattern.test(request.postData() ?? "")) return route.fallback();
    const response = await route.fetch();
    await delay(request.frame().page());
    await route.fulfill({ response });
  });
}

test("two tabs share one set of keys, one history and one sandbox", async ({ page, context }) => {
  const other = await context.newPage();
  await Promise.all([page.goto("./"), other.goto("./")]);
  await steps.useBurners(page);
  expect(await addressOf(other, "Creator")).toBe(await addressOf(page, "Creator"));

  const tabs = [page, other];
  for (const [at, tab] of tabs.entries()) await steps.fillCase(tab, { title: `From tab ${at}` });
  const numbers = await Promise.all(tabs.map(steps.confirmCase));
  expect(numbers.toSorted((a, b) => a - b)).toEqual([SAMPLES + 1, SAMPLES + 2]);
  for (const tab of tabs) {
    await expect((await wire(tab)).locator("h3 .tag")).toHaveText(["done", "done"]);
    await expect(tab.getByTestId("balance")).toHaveText("98 GEN");
  }

  await actAs(other, "Worker");
  await page.reload();
  await expect(button(page, "Creator")).toHaveAttribute("aria-pressed", "true");
});

test("a reset erases the sandbox's cases and history in every tab, and keeps the keys", async ({
  page,
  context,
}) => {
  await steps.start(page);
  await steps.sealCase(page);
  const keys = await stored(page, "burners");
  const other = await context.newPage();
  await other.goto("./");
  await expect(rows(other)).toHaveCount(SAMPLES + 1);

  await goTo(page, "Settings");
  await button(page, "Reset sandbox").click();
  await button(page, "Reset").click();
  for (const tab of [page, other]) {
    await expect(rows(tab)).toHaveCount(SAMPLES);
    await expect(tab.getByTestId("balance")).toHaveText("100 GEN");
    await expect(await wire(tab)).toHaveCount(0);
  }
  expect(await stored(page, "burners")).toBe(keys);
});

test("two tabs that both find the burners empty ask the faucet once", async ({
  page,
  context,
  startNode,
}) => {
  const node = await startNode();
  await arriveAt(page, node);
  const tabs = [page, await anotherTab(context)];
  const haveAsked = new Set<Page>();
  await delayAnswers(context, node, /eth_getBalance/, (tab) => {
    haveAsked.add(tab);
    return expect.poll(() => haveAsked.size).toBe(2);
  });
  await steps.useBurners(page);
  const creator = await addressOf(tabs[1], "Creator");
  for (const tab of tabs) await expect(tab.getByTestId("balance")).toHaveText("100 GEN");
  expect(BigInt(await node.call<string>("eth_getBalance", creator, "latest"))).toBe(
    steps.wei("100"),
  );
});

test("two tabs that both see a burner's credit withdraw it once", async ({
  page,
  context,
  startNode,
}) => {
  const node = await startNode();
  await startOn(page, node);
  const tabs = [page, await anotherTab(context)];
  await steps.sealCase(page);

  // The first dry run ends once both tabs have seen the credit, and any other once it is paid.
  let isPaid = false;
  const dryRun = new RegExp(`gen_call.*${Buffer.from("withdraw").toString("hex")}`);
  let dryRuns = 0;
  await delayAnswers(context, node, dryRun, async () => {
    if (++dryRuns > 1) return expect.poll(() => isPaid, { intervals: [20] }).toBe(true);
    for (const tab of tabs) await expect(button(tab, "Withdraw 1 GEN")).toBeVisible();
  });
  await steps.cancelAndRefund(page);
  for (const tab of tabs) await expect(tab.getByTestId("balance")).toHaveText("100 GEN");
  isPaid = true;

  // A second withdrawal would go out before these.
  for (const tab of tabs) await steps.sealCase(tab);
  await expect((await wire(page)).locator("h3 .tag")).toHaveText(Array(5).fill("done"));
});
