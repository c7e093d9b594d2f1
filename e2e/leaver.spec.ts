import { openCases } from "./cases.ts";
import { arriveAt, startOn } from "./frame.ts";
import { GEN, write } from "./harness/escrow.ts";
import { expect, expectAccessible, test } from "./harness/index.ts";
import { act, balance, expectGain, expectStatus, moveClock, openAction, panel } from "./steps.ts";

const [CREATOR, BACKER, WORKER] = ["c0", "b0", "d0"].map((byte) => `0x${byte.repeat(20)}`);

test("a refund shared with a funder who has since left shows each one's part", async ({
  page,
  startNode,
}) => {
  const node = await startNode();
  const milestones = ["First", "Second"].map((title) => ({ title, criteria: "Done", share: 50 }));
  const terms = { title: "Two halves", evidence: "TEXT_SUBMISSION", milestones };
  await write(node, CREATOR, "open_case", [terms], 10n * GEN);
  await write(node, BACKER, "fund_task", [1], 10n * GEN);
  await write(node, WORKER, "submit_milestone_proof", [1, 1, "", "Most of it"]);
  for (const party of [WORKER, CREATOR, BACKER]) {
    await write(node, party, "propose_settlement", [1, 60, 1]);
  }
  await write(node, BACKER, "leave_task", [1]);

  await arriveAt(page, node);
  await page.goto("./case/1");
  await panel(page, "Milestones").getByRole("link", { name: "First" }).click();
  await expect(panel(page, "Who gets what").getByRole("listitem")).toHaveText([
    /^6 GEN pay to 0xd0d0/i,
    /^2 GEN refund to 0xc0c0/i,
    /^2 GEN refund to 0xb0b0/i,
    /^5 GEN refund to 0xb0b0/i,
  ]);
  await expectAccessible(page);
});

test("a co-funder who leaves while work is under way gives notice, and is refunded after it", async ({
  page,
  startNode,
}) => {
  const node = await startNode();
  await openCases(node, ["Under way"]);
  await write(node, WORKER, "submit_proof", [1, "", "Some of it"]);
  await startOn(page, node);
  const opening = await balance(page);
  await page.goto("./case/1");
  await act(page, "Add funds", { "Amount (GEN)": "5" });
  await act(page, "Ask for funds back");
  await expect(panel(page, "Next step")).toContainText("can take back 5 GEN from");
  await moveClock(page, "+7 days", "+7 days", "+7 days");
  await expect(await openAction(page, "Take funds back")).toContainText("5 GEN refund to");
  await act(page, "Take funds back");
  await expectGain(page, "Creator", opening, "0");
  await expectStatus(page, "SUBMITTED");
});
