import type { Page } from "@playwright/test";
import { startOn, statusLine, wholeWire, wire } from "./frame.ts";
import { GEN, read, write } from "./harness/escrow.ts";
import { type ChainNode, expect, test } from "./harness/index.ts";
import * as steps from "./steps.ts";
import { button, field, goTo } from "./steps.ts";
import { TestWallet } from "./wallet.ts";

const STRANGER = `0x${"5a".repeat(20)}`;

async function withWallet(page: Page, node: ChainNode): Promise<TestWallet> {
  const wallet = await TestWallet.inject(page, node);
  await startOn(page, node);
  await goTo(page, "Settings");
  await button(page, "Connect Test Wallet").click();
  await steps.fillCase(page);
  return wallet;
}

async function fund(page: Page): Promise<void> {
  await button(page, "Seal new case").click();
  await button(page, "Fund 1 GEN").click();
}

test("a wallet that fails after sending is found to have paid, and a locked one not to have", async ({
  page,
  startNode,
}) => {
  const node = await startNode("--kind", "legacy-studio", "--no-rate-limits");
  const wallet = await withWallet(page, node);
  wallet.beforeAnswering = () => Promise.reject(new Error("The device is locked"));
  await fund(page);
  await expect(page.getByRole("dialog")).toContainText("Checking whether it was sent all the same");
  await expect(statusLine(page)).toContainText(/not sent: .*locked.*nothing was spent/, {
    timeout: 40_000,
  });

  wallet.beforeAnswering = (send) => send().then(() => Promise.reject(new Error("Timed out")));
  await button(page, "Fund 1 GEN").click();
  await button(
    page.getByRole("dialog", { name: "This could pay twice" }),
    "Send it anyway",
  ).click();
  await steps.expectStatus(page, "OPEN");
  await expect((await wire(page)).locator("h3 .tag")).toHaveText(["done"]);
  expect(await read(node, "get_task_count")).toBe(1);
});

test("a wallet's prompt that is approved after a reload is followed to its end", async ({
  page,
  startNode,
}) => {
  const node = await startNode();
  const wallet = await withWallet(page, node);
  const prompt = new Promise<() => Promise<unknown>>((opened) => {
    wallet.beforeAnswering = (send) => new Promise(() => opened(send));
  });
  await fund(page);
  const approve = await prompt;
  await page.reload();
  await expect(statusLine(page)).toContainText("Approve or reject the request there");
  await approve();
  await expect(statusLine(page)).toContainText(/Say done.* done/, { timeout: 40_000 });
  await expect(page.getByTestId("balance")).toHaveText("99 GEN");
});

test("an action on a case that has just changed is not sent, and the case is read again", async ({
  page,
  startNode,
}) => {
  const node = await startNode();
  await startOn(page, node);
  const claimed = await steps.sealCase(page);
  const cancel = await steps.openAction(page, "Cancel + refund");
  await write(node, STRANGER, "claim_task", [claimed]);
  await button(cancel, "Cancel + refund").click();
  await expect(page.getByText("this would now do something else")).toBeVisible();
  await expect(page.getByRole("dialog", { name: "Ask to cancel" })).toBeVisible();
  await page.keyboard.press("Escape");

  const more = (): Promise<void> => field(page, "Stake (%)").fill("10");
  const raised = await steps.sealCase(page, { title: "Staked", more });
  await steps.actAs(page, "Worker");
  const claim = await steps.openAction(page, "Claim case");
  await write(node, STRANGER, "fund_task", [raised], GEN);
  await button(claim, "Claim case").click();
  await expect(claim).toContainText("a stake of 0.2 GEN");
  await steps.act(page, "Claim case");
  await expect((await wire(page)).locator("h3 .tag")).toHaveText(["done", "done", "done"]);
});

test("a deployment that stops on another screen says so, and resumes in a new tab with its jurors", async ({
  page,
  context,
  startNode,
}) => {
  const node = await startNode("--kind", "testnet", "--no-rate-limits");
  const jurors = ["1a", "2b", "3c"].map((byte) => `0x${byte.repeat(20)}`);
  await startOn(page, node);
  await goTo(page, "Settings");
  await field(page, "Jurors").fill(jurors.join("\n"));
  await node.call("sandbox_pause", true);
  await button(page, "Deploy a contract").click();
  await button(page.getByRole("dialog"), "Deploy").click();
  await expect(statusLine(page)).toContainText(/Deploy.* pending/);
  const steppedThrough = await wire(page);
  await node.call("sandbox_pause", false);
  await expect(steppedThrough.nth(2)).toBeVisible();
  await node.call("sandbox_setFaults", [{ fault: "502", method: "eth_estimateGas", times: 5 }]);
  await expect(page.getByText("The deployment stopped.")).toBeVisible({ timeout: 40_000 });
  await expect(steppedThrough.getByRole("link", { name: /Deploy/ })).toHaveCount(0);
  await page.reload();
  await expect(steppedThrough.last()).toContainText("FINALIZED");
  await button(page, "Clear finished").click();
  await button(page.getByRole("dialog"), "Clear").click();
  await expect(steppedThrough.filter({ hasText: "the loader" })).toHaveCount(0);
  await page.close();

  const tab = await context.newPage();
  await tab.goto("./settings");
  await button(tab, "Resume the deployment").click();
  const question = tab.getByRole("dialog");
  await expect(question).toContainText(new RegExp(jurors.join(".*"), "i"));
  await steps.keepAgreeing(tab, button(question, "Deploy"));
  await expect(tab.getByText("The docket is empty")).toBeVisible({ timeout: 120_000 });
  await expect((await wholeWire(tab)).filter({ hasText: "the loader" })).toHaveCount(0);
});
