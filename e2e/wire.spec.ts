import { startOn, statusLine, wire } from "./frame.ts";
import { read, unsigned } from "./harness/escrow.ts";
import { expect, expectAccessible, test } from "./harness/index.ts";
import * as steps from "./steps.ts";
import { actAs, button } from "./steps.ts";

test("429s, 502s and lost replies neither lose nor double a transaction", async ({
  page,
  startNode,
}) => {
  const node = await startNode("--kind", "legacy-studio", "--no-rate-limits");
  await startOn(page, node);
  const faults = ["drop", "502", "429", "timeout"];
  for (const [earlier, fault] of faults.entries()) {
    const methods = ["eth_sendRawTransaction", "eth_getTransactionReceipt", "gen_call"];
    await node.call(
      "sandbox_setFaults",
      methods.map((method) => ({ fault, method, times: 2 })),
    );
    expect(await steps.sealCase(page, { title: `Despite ${fault}` })).toBe(earlier + 1);
  }
  expect(await read(node, "get_task_count")).toBe(4);
  await expect(page.getByTestId("balance")).toHaveText("96 GEN");
  await expect((await wire(page)).locator("h3 .tag")).toHaveText(Array(4).fill("done"));
});

for (const [moment, fault] of [
  ["before the node has it", "502"],
  ["when the node's reply was lost", "drop"],
]) {
  test(`a reload ${moment} resumes the transaction and sends no second one`, async ({
    page,
    startNode,
  }) => {
    const node = await startNode();
    await startOn(page, node);
    await node.call("sandbox_pause", true);
    await node.call("sandbox_setFaults", [
      { fault, method: "eth_sendRawTransaction", times: 1000 },
    ]);
    await steps.fillCase(page);
    const seal = async (): Promise<void> => {
      await button(page, "Seal new case").click();
      await button(page, "Fund 1 GEN").click();
    };
    await seal();
    await expect(statusLine(page)).toContainText(/Say done.*(signed|sent|pending)/);

    await page.reload();
    // Until the page has taken the transaction up, a second press would follow it instead.
    const locks = async (): Promise<string> => JSON.stringify(await navigator.locks.query());
    await expect.poll(() => page.evaluate(locks)).toContain("proofworks.call-");
    await seal();
    await expect(page.getByRole("main")).toContainText("is already under way");
    await page.keyboard.press("Escape");
    const transactions = await wire(page);
    await expect(transactions.locator("h3 .tag")).toHaveText(["under way"]);

    await node.call("sandbox_setFaults", []);
    await node.call("sandbox_pause", false);
    await expect(transactions.locator("h3 .tag")).toHaveText(["done"]);
    await expect(page.getByTestId("balance")).toHaveText("99 GEN");
    expect(await read(node, "get_task_count")).toBe(1);

    // The reload left the form filled in.
    await steps.goTo(page, "New case");
    await button(page, "Seal new case").click();
    await expect(page.getByRole("dialog")).toContainText("Case #1 already funds this work.");
    await button(page, "Fund 1 GEN").click();
    await expect(page.getByText("was sent before the page closed")).toBeVisible();
    await expect(page).toHaveURL(/case\/1\?/);
    expect(await read(node, "get_task_count")).toBe(1);
  });
}

test("an accepted transaction that the contract refused is shown as a failure", async ({
  page,
  startNode,
}) => {
  const node = await startNode();
  await startOn(page, node);
  const creator = await steps.addressOf(page, "Creator");
  const id = await steps.sealCase(page);

  // The case is canceled between the Worker's dry run and its transaction.
  await node.call("sandbox_pause", true);
  await node.call("sandbox_sendAs", unsigned(creator, "cancel_task", [id], 0n));
  await actAs(page, "Worker");
  await steps.tryAction(page, "Submit proof", { "Proof text": "done" });
  await expect(statusLine(page)).toContainText("pending");
  await node.call("sandbox_pause", false);

  const submission = (await wire(page)).filter({ hasText: "Submit to case" });
  await expect(submission).toContainText(/ACCEPTED|FINALIZED/);
  await expect(submission.locator("h3 .tag")).toHaveText("refused");
  await expectAccessible(page);
});

test("a finalized transaction on which the validators disagreed is shown as a failure", async ({
  page,
  startNode,
}) => {
  const node = await startNode();
  await startOn(page, node);
  await steps.sealCase(page);
  await actAs(page, "Worker");
  await steps.submitText(page, "not what was asked");
  const findings = [{ criterion: 1, met: "MET" }];
  const lie = { findings, decision: "APPROVE", payout_percent: 100, score: 99, reason: "Trust me" };
  await node.call("sandbox_setLeader", { answer: JSON.stringify(lie) });
  await button(page, "Run offline checker").click();
  await expect(statusLine(page)).toContainText("no consensus: The validators did not agree");
  await steps.expectStatus(page, "SUBMITTED");

  await page.reload();
  const judging = (await wire(page)).first();
  await expect(judging).toContainText("FINALIZED");
  await expect(judging.locator("h3 .tag")).toHaveText("no consensus");
  await expect(judging.getByRole("list", { name: "Validators' votes" })).toContainText("DISAGREE");
});

test("a payout is under way until it is finalized, and then shows its transfer", async ({
  page,
  startNode,
}) => {
  const node = await startNode("--finality-ms", "600000");
  await startOn(page, node);
  await steps.sealCase(page);
  await steps.cancelAndRefund(page);
  const withdrawal = (await wire(page)).filter({ hasText: "Withdraw" });
  await expect(withdrawal).toContainText("The money arrives once the transaction is finalized");
  await expect(withdrawal.locator("h3 .tag")).toHaveText("under way");
  await expect(page.getByTestId("balance")).toHaveText("99 GEN");

  await page.reload();
  await node.call("sandbox_advanceTime", 601);
  await expect(withdrawal.locator("h3 .tag")).toHaveText("done");
  await expect(withdrawal).toContainText(/1 GEN to .*\(Creator\) delivered/);
  await expect(page.getByTestId("balance")).toHaveText("100 GEN");
});
