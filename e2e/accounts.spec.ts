import { arriveAt, rows, SAMPLES, statusLine, stored } from "./frame.ts";
import { read } from "./harness/escrow.ts";
import { expect, expectAccessible, test } from "./harness/index.ts";
import * as steps from "./steps.ts";
import { addressOf, button, downloadedBy, field, goTo, panel } from "./steps.ts";
import { TestWallet } from "./wallet.ts";

test("burners are never replaced without asking, and an export brings them back", async ({
  page,
}) => {
  await steps.start(page);
  await steps.sealCase(page);
  const creator = await addressOf(page, "Creator");
  await goTo(page, "Settings");
  const exported = await downloadedBy(page, "Export keys");

  await button(page, "Make new burners").click();
  await expectAccessible(page);
  await button(page, "Back").click();
  await page.reload();
  expect(await addressOf(page, "Creator")).toBe(creator);

  await button(page, "Make new burners").click();
  expect(await downloadedBy(page, "Download and replace")).toBe(exported);
  await expect(page.getByTestId("balance")).toHaveText("100 GEN");
  expect(await addressOf(page, "Creator")).not.toBe(creator);

  await page.getByText("Import keys").click();
  const pasted = field(page, "Exported keys");
  await pasted.fill(exported.slice(0, -20));
  await button(page, "Import").click();
  await expect(pasted).toHaveAccessibleDescription(/not a burner export/);
  await pasted.fill(`\ufeff${exported}\r\n`);
  await button(page, "Import").click();
  await button(page, "Download and replace").click();
  await expect(page.getByTestId("balance")).toHaveText("99 GEN");
  expect(await addressOf(page, "Creator")).toBe(creator);
});

test("keys are imported into a fresh profile without a question", async ({ page }) => {
  const keys = ["1", "2", "3", "4", "5"].map((digit) => `0x${digit.repeat(64)}`);
  const exported = JSON.stringify({ version: 1, items: keys });
  await page.goto("./settings");
  // The sandbox makes keys for its jurors.
  await expect.poll(() => stored(page, "burners")).not.toBeNull();
  await page.getByText("Import keys").click();
  await field(page, "Exported keys").fill(exported);
  await button(page, "Import").click();
  await expect(page.getByText("The burners are in place.")).toBeVisible();
  expect(await stored(page, "burners")).toBe(exported);
});

test("keys from a newer version are left alone, and the docket can still be read", async ({
  page,
}) => {
  const newer = '{"version":2,"items":["something else"]}';
  await page.goto("./icon.svg");
  await page.evaluate((text) => localStorage.setItem("proofworks.burners", text), newer);
  await page.goto("./");
  await expect(rows(page)).toHaveCount(SAMPLES);
  await button(page, "Use free burners").click();
  await expect(page.getByRole("alert")).toContainText("newer version");
  expect(await stored(page, "burners")).toBe(newer);
  await goTo(page, "Settings");
  expect(await downloadedBy(page, "Export keys")).toBe(newer);
});

test("a change of the wallet's account or chain is noticed", async ({ page, startNode }) => {
  const node = await startNode();
  const wallet = await TestWallet.inject(page, node);
  await arriveAt(page, node);
  expect(wallet.calls).toEqual([]);
  await button(page, "Connect wallet").click();
  const shown = panel(page, "Acting account").getByRole("link").first();
  await expect(shown).toHaveAttribute("title", wallet.accounts[0].address);

  const warning = page.getByText("The wallet is on another chain");
  await button(page, "Switch the wallet").click();
  await expect(warning).toBeHidden();
  await wallet.selectChain("0x1");
  await expect(warning).toBeVisible();

  await wallet.selectAccount(1);
  await expect(statusLine(page)).toContainText("The wallet changed its account");
  await page.reload();
  await expect(shown).toHaveAttribute("title", wallet.accounts[1].address);
  await steps.sealCase(page);
  await expect(page.getByTestId("balance")).toHaveText("99 GEN");
});

test("a request that is declined in the wallet sends nothing and keeps the form", async ({
  page,
  startNode,
}) => {
  const node = await startNode();
  const wallet = await TestWallet.inject(page, node);
  await arriveAt(page, node);
  await button(page, "Connect wallet").click();
  await button(page, "Switch the wallet").click();
  await steps.fillCase(page, { reward: "1000" });
  await button(page, "Seal new case").click();
  await button(page, "Fund 1000 GEN").click();
  await expect(page.getByRole("main")).toContainText(/holds 100 GEN/);
  expect(wallet.signatures).toBe(0);

  await button(page.getByRole("dialog", { name: "Seal this case?" }), "Back").click();
  wallet.declines = true;
  await field(page, "Reward (GEN)").fill("2");
  await button(page, "Seal new case").click();
  await button(page, "Fund 2 GEN").click();
  await expect(page.getByRole("main")).toContainText("declined in the wallet. Nothing was sent.");
  await expect(field(page, "Title")).toHaveValue("Say done");
  expect(await read(node, "get_task_count")).toBe(0);
});
