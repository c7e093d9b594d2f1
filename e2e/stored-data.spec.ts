// What released versions stored must open whole. The fixtures were recorded from them, so never record one again:
// a new format gets a new fixture. The burner keys in them were made for this and guard nothing.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { brotliDecompressSync } from "node:zlib";
import type { Page } from "@playwright/test";
import { rows, startOn, wire } from "./frame.ts";
import { GEN, read, write } from "./harness/escrow.ts";
import { expect, test } from "./harness/index.ts";
import { fromRoot } from "./harness/paths.ts";
import * as steps from "./steps.ts";
import { field, goTo, panel } from "./steps.ts";

function fixture(name: string): Buffer {
  return brotliDecompressSync(readFileSync(fromRoot(`e2e/fixtures/${name}.br`)));
}

/** Gives the browser what one had stored after the first visit in format 1. */
async function restoreBrowser(page: Page, origin: string): Promise<void> {
  const { storage, dockets } = JSON.parse(fixture("browser-format-1.json").toString());
  await page.context().setStorageState({ cookies: [], origins: [{ origin, ...storage }] });
  await page.goto("./icon.svg");
  await page.evaluate(async (saved: Record<string, string>) => {
    const cache = await caches.open("proofworks");
    for (const [key, text] of Object.entries(saved)) await cache.put(key, new Response(text));
  }, dockets);
}

/** A folder that holds a node's journal of format 1. */
function storedJournal(): string {
  const data = test.info().outputPath("data");
  mkdirSync(data, { recursive: true });
  writeFileSync(`${data}/journal`, fixture("journal-format-1"));
  return data;
}

test("a browser that went through the first visit in format 1 keeps its keys, history and chain", async ({
  page,
  context,
  site,
}) => {
  await restoreBrowser(page, site.url);

  // With no sandbox to ask, rows can come only from the cache.
  await context.route(/sandbox-worker/, (route) =>
    route.fulfill({ contentType: "text/javascript", body: "" }),
  );
  await page.goto("./");
  await expect(rows(page)).toHaveCount(9);
  await context.unroute(/sandbox-worker/);

  await page.goto("./case/8");
  await steps.expectStatus(page, "PAID");
  await expect(page.getByTitle("0x227c065682b4B16fa37995cad86C698e27847099").first()).toBeVisible();
  await expect.poll(() => steps.balance(page)).toBe(101n * GEN);
  await expect(await wire(page)).toHaveText(Array(8).fill(/done/i));

  await steps.actAs(page, "Creator");
  expect(await steps.payThenRefund(page)).toEqual({ paid: 10, canceled: 11 });
  await expect.poll(() => steps.balance(page)).toBe(98n * GEN);
  await steps.expectGain(page, "Worker", 101n * GEN, "1");
});

test("each case of a format 1 sandbox opens whole, and one that was under way is finished", async ({
  page,
  site,
}) => {
  await restoreBrowser(page, site.url);
  await page.goto("./?sort=oldest");
  await expect(page.getByText("the contract of an earlier version")).toBeVisible();
  const titles = await rows(page).locator("bdi").allInnerTexts();
  expect(titles).toHaveLength(9);
  for (const [at, title] of titles.entries()) {
    await rows(page).nth(at).click();
    await expect(page.getByRole("heading", { level: 1 })).toContainText(title);
    await expect(panel(page, "Criteria").getByRole("listitem").first()).toBeVisible();
    await expect(panel(page, "Timeline").getByRole("listitem").first()).toBeVisible();
    await page.goBack();
  }
  await page.goto("./case/1");
  await expect(panel(page, "Verdict")).toContainText("APPROVE");
  await expect(panel(page, "Who gets what")).toContainText("2.5 GEN");
  await page.goto("./case/4");
  await expect(page.getByRole("main")).toContainText("The test is there.");

  await page.goto("./case/6");
  await steps.judge(page);
  await steps.moveClock(page, "+7 days");
  await steps.finalize(page);
  await steps.expectStatus(page, "PAID");
});

test("format 1 offers nothing that it lacks, and owns up to a ledger that is not whole", async ({
  page,
  site,
}) => {
  await restoreBrowser(page, site.url);
  await page.goto("./account");
  await expect(panel(page, "Ledger").getByRole("row", { name: /^Net/ })).toContainText("1 GEN");
  await expect(panel(page, "Ledger").getByRole("status")).toContainText(/ledger/);
  await expect(panel(page, "GitHub account")).toBeHidden();
  await goTo(page, "New case");
  await expect(field(page, "Must be merged")).toBeVisible();
  await expect(field(page, "Branch (optional)")).toBeHidden();
  await page.goto("./new?amend=7");
  await expect(page.getByText("whose terms cannot change")).toBeVisible();
});

test("a form that was half filled in under format 1 opens whole, with today's defaults", async ({
  page,
}) => {
  const switches = ["false", "false", "true", "true", "false"];
  const task = [
    "GITHUB_ISSUE",
    "github.com/octo/app/issues/7",
    "Kept",
    "",
    "It works",
    "GITHUB_PR",
  ];
  const terms = ["5", "", "", "", "VERDICT", "3", "0", "7", "24", "%"];
  const milestones = ["First", "One", "60", "Second", "Two", "40"];
  const items = [...switches, ...task, ...terms, ...milestones];
  await page.goto("./icon.svg");
  await page.evaluate(
    (text) => sessionStorage.setItem("proofworks.draft.new-case", text),
    JSON.stringify({ version: 1, items }),
  );
  await page.goto("./new");
  await expect(field(page, "Title")).toHaveValue("Kept");
  await expect(field(page, "Revisions")).toHaveValue("3");
  await expect(field(page, "Milestone 2 share")).toHaveValue("40");
  await expect(field(page, "Must be merged")).toBeChecked();
  await expect(field(page, "Dispute window (hours)")).toHaveValue("");
});

test("a node opens a journal of format 1, and goes on with it", async ({ startNode }) => {
  const node = await startNode("--data", storedJournal());
  expect(await read(node, "get_task", 1)).toMatchObject({
    title: "Stored long ago",
    status: "OPEN",
  });
  await write(node, `0x${"c0".repeat(20)}`, "cancel_task", [1]);
  expect(await read(node, "get_task", 1)).toMatchObject({ status: "CANCELED" });
});

test("a case in a format 1 journal is finished in the app, and its money leaves the contract", async ({
  page,
  startNode,
}) => {
  const node = await startNode("--data", storedJournal());
  const held = async (): Promise<bigint> =>
    BigInt(await node.call<string>("eth_getBalance", node.contract, "latest"));
  const reward = await held();
  await startOn(page, node);
  await steps.actAs(page, "Worker");
  await rows(page).filter({ hasText: "Stored long ago" }).click();
  await steps.submitText(page);
  await steps.judge(page);
  await steps.moveClock(page, "+7 days");
  await steps.finalize(page);
  await expect.poll(held).toBe(0n);
  await expect.poll(() => steps.balance(page)).toBe(100n * GEN + reward);
});
