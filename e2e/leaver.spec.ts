import { arriveAt } from "./frame.ts";
import { GEN, write } from "./harness/escrow.ts";
import { expect, expectAccessible, test } from "./harness/index.ts";
import { panel } from "./steps.ts";

const [CREATOR, BACKER, WORKER] = ["c0", "b0", "d0"].map((byte) => `0x${byte.repeat(20)}`);

test("a refund shared with a funder who has left is not shown as the creator's", async ({
  page,
  startNode,
}) => {
  const node = await startNode();
  const milestones = ["First", "Second"].map((title) => ({ title, criteria: "Done", share: 50 }));
  const terms = { title: "Two halves", evidence: "TEXT_SUBMISSION", milestones };
  await write(node, CREATOR, "open_case", [terms], 10n * GEN);
  await write(node, BACKER, "fund_task", [1], 10n * GEN);
  await write(node, WORKER, "claim_task", [1]);
  for (const party of [WORKER, CREATOR, BACKER]) {
    await write(node, party, "propose_settlement", [1, 60, 1]);
  }
  await node.call("sandbox_advanceTime", 8 * 24 * 3600);
  await write(node, BACKER, "leave_task", [1]);

  await arriveAt(page, node);
  await page.goto("./case/1");
  await panel(page, "Milestones").getByRole("link", { name: "First" }).click();
  const payouts = panel(page, "Who gets what");
  await expect(payouts).toContainText("4 GEN refund, shared with a funder who has since left");
  await expect(payouts.getByRole("listitem")).toHaveText([/^6 GEN pay to/]);
  await expect(page.getByRole("list", { name: "Progress" })).toContainText("Claimed: yes");
  await expectAccessible(page);
});
