import type { Page } from "@playwright/test";
import { generatePrivateKey } from "viem/accounts";
import { FUNDER } from "./cases.ts";
import { arriveAt, rows, startOn, stored } from "./frame.ts";
import { deploy, GEN, read, write } from "./harness/escrow.ts";
import { type ChainNode, expect, expectAccessible, test } from "./harness/index.ts";
import * as steps from "./steps.ts";
import { button, field, goTo, panel } from "./steps.ts";
import { TestWallet } from "./wallet.ts";

const FORMAT_1 = "crates/workflow/tests/fixtures/contract-format-1.wasm";
const CURRENT = "crates/onchain/artifacts/contract.wasm";
const LOADER = "crates/onchain/artifacts/loader.wasm";
const JURORS = ["01", "02", "03"].map((byte) => `0x${byte.repeat(20)}`);
const TASK = ["Say done", "", "The proof text must say done", "TEXT_SUBMISSION", 0, ""];
const UNFAMILIAR = "A link pointed this tab at";

/** Opens the app on a new contract that the Creator burner owns. */
async function startOnOwn(
  page: Page,
  node: ChainNode,
  module: string,
  ...predecessor: string[]
): Promise<ChainNode> {
  await startOn(page, node);
  const [key] = JSON.parse((await stored(page, "burners")) ?? "").items;
  const own = await deploy(node, key, module, [JURORS, FUNDER, ...predecessor]);
  await arriveAt(page, own);
  return own;
}

/** The worker is paid 1 GEN for a new case, which stays in the contract as credit. */
async function earn(node: ChainNode, worker: string, payer: string): Promise<void> {
  await write(node, payer, "create_task", TASK, GEN);
  const id = Number(await read(node, "get_task_count"));
  await write(node, worker, "submit_proof", [id, "", "done"]);
  await write(node, worker, "evaluate_task", [id]);
  await write(node, payer, "finalize_task", [id]);
}

async function deploySuccessor(page: Page, present: ChainNode): Promise<void> {
  await goTo(page, "Settings");
  await button(page, "Succeed this contract").click();
  await button(page, "Deploy a successor").click();
  await expect(page.getByRole("dialog")).toContainText(present.contract);
  await expectAccessible(page);
  await button(page.getByRole("dialog"), "Deploy").click();
  await expect(panel(page, "Deployments").getByRole("listitem")).toHaveText([
    /in use.*0 cases/,
    new RegExp(`${present.contract}.* cases?,`),
  ]);
}

test("a worker's record on format 1 earns the bonus on its successor, and the old credit is withdrawn there", async ({
  page,
  model,
  startNode,
}) => {
  const node = await startNode();
  const wallet = await TestWallet.inject(page, node);
  const old = await startOnOwn(page, node, FORMAT_1);
  for (const byte of ["a1", "a2", "a3"]) await earn(old, wallet.address, `0x${byte.repeat(20)}`);
  await deploySuccessor(page, old);
  await expectAccessible(page);

  model.answer(() => ({ score: 87, reason: "Nearly all there." }));
  await steps.useModel(page, model.endpoint, model.name);
  const more = async (): Promise<void> => {
    await field(page, "Grading").selectOption("GRADED");
    await field(page, "Track-record bonus").check();
  };
  expect(await steps.sealCase(page, { criteria: "A clear report", more })).toBe(1);
  await goTo(page, "Settings");
  await button(page, "Connect Test Wallet").click();
  await page.goBack();
  await steps.actAs(page, "Wallet");
  await steps.submitText(page, "The report");
  await steps.judge(page);
  await expect(panel(page, "Verdict")).toContainText(/92\/100.*\+5 for the worker's track record/);

  await goTo(page, "Account");
  await expect(panel(page, "Reputation")).toContainText(/Earned3 GEN.*Completed3/);
  await expect(panel(page, "Earlier contracts")).toContainText("3 GEN to withdraw");
  await expectAccessible(page);
  const before = await steps.balance(page);
  await button(panel(page, "Acting account"), "Withdraw 3 GEN").click();
  await steps.expectGain(page, "Wallet", before, "3");
  await expect(panel(page, "Earlier contracts")).toContainText("Nothing to withdraw");
  await expect(button(page, /^Withdraw/)).toBeHidden();
  expect(await node.call("eth_getBalance", old.contract, "latest")).toBe("0x0");

  // Both contracts have a case 1.
  await panel(page, "Scores").getByText("The same as a list").click();
  await page.getByRole("link", { name: /^Case #1 on 0x/ }).click();
  await steps.expectStatus(page, "PAID");
  await page.goBack();
  await expect(panel(page, "Earlier contracts")).toBeVisible();
  await page.goto("./case/3");
  await page.getByRole("link", { name: /^Case #3 on 0x/ }).click();
  await steps.expectStatus(page, "PAID");

  await page.getByRole("link", { name: "Go to the later contract" }).click();
  await expect(rows(page)).toHaveCount(1);
  await page.getByRole("link", { name: /^3 cases on 0x/ }).press("Enter");
  await expect(rows(page)).toHaveCount(3);
  await expect(page.getByText("You use a later contract")).toBeVisible();
});

test("a retired contract sends new cases to its successor, which a visitor must trust first", async ({
  page,
  github,
  startNode,
}) => {
  await github.standIn(page.context());
  const old = await startOnOwn(page, await startNode(), CURRENT);
  const issue = github.issue({ repo: "octo/app", number: 7, title: "Say done" });
  await steps.sealCase(page, { source: issue, evidence: "A pull request" });
  await deploySuccessor(page, old);
  await page.getByRole("link", { name: "Retire it" }).click();
  const successor = field(page, "Successor");
  await expect(successor).toHaveValue(/^0x/);
  const address = await successor.inputValue();
  await successor.fill(old.contract);
  await successor.press("Enter");
  await expect(successor).toHaveAccessibleDescription(/itself|its own/);
  await successor.fill(` ${address.toLowerCase()} `);
  await successor.press("Enter");
  await expect(page.getByRole("dialog")).toContainText(address);
  await button(page.getByRole("dialog"), "Retire it").click();
  await expect(page.getByText("This contract is retired")).toBeVisible();
  await expectAccessible(page);

  // As for someone who has used neither.
  await page.evaluate(() => localStorage.removeItem("proofworks.places"));
  await page.goto(`./new?issue=${issue}`);
  await expect(field(page, "Title")).toBeHidden();
  await page.getByRole("link", { name: "Open a case on the successor" }).click();
  await expect(page.getByText(UNFAMILIAR)).toContainText(address);
  await expect(field(page, "Source link (optional)")).toHaveValue(issue);
  await button(page, "Trust this link").click();
  await steps.fillCase(page, { title: "Again", source: issue, evidence: "A pull request" });
  await button(page, "Seal new case").click();
  await expect(page.getByRole("dialog")).toContainText(/Case #1 on 0x.* already funds this work/);
});

test("a GitHub link carries over, and a burner collects its earlier credit unasked", async ({
  page,
  github,
  startNode,
}) => {
  await github.standIn(page.context());
  const old = await startOnOwn(page, await startNode(), CURRENT);
  const worker = await steps.addressOf(page, "Worker");
  github.user("dana");
  await page.goto("./account?link=dana");
  const text = await page.getByTestId("gist-text").innerText();
  await field(page, "Link to the gist").fill(github.gist({ owner: "dana", text }));
  await button(page, "Link the account").click();
  await expect(page.getByText("The gist is accepted")).toBeVisible();
  await steps.actAs(page, "Creator");
  await deploySuccessor(page, old);
  await earn(old, worker, FUNDER);

  await page.goto("./account?link=dana");
  await steps.expectGain(page, "Worker", 100n * GEN, "1");
  const standing = page.getByTestId("standing");
  await expect(standing).toContainText(`linked to ${worker} in an earlier contract`);
  await button(page, "Carry the link over now").click();
  await expect(standing).not.toContainText("earlier contract");
  await expect(standing).toContainText(worker);
});

test("with a predecessor that does not answer, cases are paid and the screens say what is missing", async ({
  page,
  startNode,
}) => {
  const node = await startNode();
  // An upload that was never finished fails every view.
  const broken = await deploy(node, generatePrivateKey(), LOADER, [1, new Uint8Array(32)]);
  await startOnOwn(page, node, CURRENT, broken.contract);
  await expect(panel(page, "Docket")).toContainText(`${broken.contract} cannot be read`);
  await steps.payThenRefund(page);
  await steps.actAs(page, "Worker");
  await goTo(page, "Account");
  await expect(panel(page, "Reputation")).toContainText(/Earned1 GEN.*may be missing/);
  await expect(panel(page, "Scores").getByRole("img")).toBeVisible();
  await expect(panel(page, "Earlier contracts")).toContainText("cannot be read");
  await expectAccessible(page);
});
