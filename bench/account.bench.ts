import { EventEmitter, once } from "node:events";
import { expect } from "@playwright/test";
import { generatePrivateKey } from "viem/accounts";
import { write } from "../e2e/harness/escrow.ts";
import { addressOf, panel, useBurners } from "../e2e/steps.ts";
import { person } from "./chain.ts";
import { run } from "./command.ts";
import { inNewProfile, report, test, whole } from "./fixtures.ts";

test("one account's cases", async ({ page, app, chainOf, relayTo }, info) => {
  const node = await chainOf(10_000);
  const [screen, command] = [await relayTo(node), await relayTo(node)];
  await page.goto(`${app}account/${person("funder 7")}${screen.query}`);
  await expect(page.getByText("10 of 50")).toBeVisible();
  await page.waitForLoadState("networkidle");
  const onScreen = screen.traffic.bytes;

  await run(["list", "--needs-me"], {
    PROOFWORKS_RPC: `${command.url}/api`,
    PROOFWORKS_KEY: generatePrivateKey(),
    PROOFWORKS_HOME: info.outputPath("home"),
  });
  report({
    measure: "Read by the Account screen with 50 cases of 10,000, and by a first `list --needs-me`",
    target: "only that account's cases",
    result: `${whole(onScreen / 1000)} KB and ${whole(command.traffic.bytes / 1000)} KB`,
    baseline: "0.1.0: the whole docket, 7.4 MB",
    // The newest 60 rows always come, and the screen reads a ledger too.
    holds: Math.max(onScreen, command.traffic.bytes) < 200_000,
  });

  await page.getByRole("link", { name: "Docket", exact: true }).click();
  await expect(page.getByText(/^10000 cases$/)).toBeVisible();
});

test("what needs one", async ({ browser, page, app, chainOf, relayTo }) => {
  const node = await chainOf(10_000);
  const relay = await relayTo(node);
  await page.goto(`${app}wire${relay.query}`);
  await useBurners(page);
  const worker = await addressOf(page, "Worker");
  const storageState = await page.context().storageState();
  await page.close();
  await write(node, worker, "claim_task", [1]);

  await using context = await browser.newContext({ storageState });
  const [visit, rest] = [await context.newPage(), new EventEmitter()];
  const isWanted = once(rest, "wanted");
  // The other rows are held back, so that none of them is counted.
  await visit.route(`${relay.url}/api`, async (route) => {
    const body = route.request().postData() ?? "";
    const isPaging = body.includes(Buffer.from("get_rows").toString("hex"));
    if (isPaging && !body.includes(worker.slice(2).toLowerCase())) await isWanted;
    await route.continue();
  });
  const before = relay.traffic.bytes;
  await visit.goto(app + relay.query);
  await expect(panel(visit, "Needs you: 1")).toContainText("#1 ");
  const early = relay.traffic.bytes - before;
  rest.emit("wanted");
  await expect(visit.getByText(/^10000 cases$/)).toBeVisible();
  const all = relay.traffic.bytes - before;
  await write(node, worker, "drop_claim", [1]);

  const link = await relayTo(node);
  await inNewProfile(browser, async (visitor) => {
    await visitor.goto(`${app}case/2${link.query}`);
    await expect(visitor.getByTestId("status")).toBeVisible();
    await visitor.waitForLoadState("networkidle");
  });
  report({
    measure: "Read until *Needs you* has the oldest of 10,000 cases, and by a link to a case",
    target: "only that account's cases, and that case",
    result: `${whole(early / 1000)} KB and ${whole(link.traffic.bytes / 1000)} KB`,
    baseline: `${whole(all / 1000)} KB for the whole docket`,
    holds: Math.max(early, link.traffic.bytes) < 200_000,
  });
});
