import type { Page } from "@playwright/test";
import { expect, expectAccessible, test } from "./harness/index.ts";
import {
  act,
  actAs,
  addressOf,
  balance,
  button,
  confirmCase,
  expectGain,
  expectStatus,
  exported,
  field,
  fillCase,
  finalize,
  goTo,
  judge,
  moveClock,
  openAction,
  panel,
  sealCase,
  settled,
  start,
  submitText,
  total,
  useModel,
  vote,
  wei,
} from "./steps.ts";

const ALPHA_AND_BETA = "The proof text must say alpha\nThe proof text must say beta";

/** Every burner starts with the same balance. */
let opening: bigint;

test.beforeEach(async ({ page }) => {
  await start(page);
  opening = await balance(page);
});

/** Expects the columns of the acting account's CSV to add up to these amounts. */
async function expectExported(page: Page, sums: Record<string, string>): Promise<void> {
  const rows = await exported(page);
  for (const [column, gen] of Object.entries(sums))
    expect(total(rows, column), column).toBe(wei(gen));
}

function milestone(page: Page, title: string): ReturnType<Page["locator"]> {
  return panel(page, "Milestones").getByRole("link", { name: title });
}

test("three milestones are approved, partly paid and rejected, each on its own", async ({
  page,
}) => {
  const milestones = Object.entries({ Design: "50", Build: "30", Ship: "20" }).map(
    ([title, share]) => ({ title, share, criteria: ALPHA_AND_BETA }),
  );
  await sealCase(page, {
    reward: "10",
    milestones,
    more: () => field(page, "Reopen on rejection").uncheck(),
  });
  await actAs(page, "Worker");
  for (const [title, text, decision] of [
    ["Design", "alpha beta", "APPROVE"],
    ["Build", "alpha", "PARTIAL"],
    ["Ship", "gamma", "REJECT"],
  ] as const) {
    await milestone(page, title).click();
    await submitText(page, text);
    await judge(page, decision);
  }
  await act(page, "Finalize rejection");
  await milestone(page, "Build").click();
  await expect(panel(page, "Next step")).toContainText("gives up your right to appeal");
  await act(page, "Accept verdict");
  await actAs(page, "Creator");
  await finalize(page);
  await milestone(page, "Design").click();
  await finalize(page);

  await expectStatus(page, "PARTIALLY PAID");
  await expect(milestone(page, "Design")).toContainText("100%: 5 GEN, remainder 0");
  await expect(milestone(page, "Build")).toContainText(/50\/100.*40%: 1.2 GEN, remainder 1.8/);
  await expect(milestone(page, "Ship")).toContainText("0%: 0 GEN, remainder 2");
  await expectAccessible(page);
  await expectGain(page, "Creator", opening, "-6.2");
  await expectGain(page, "Worker", opening, "6.2");
});

test("a graded project shows its three readings, and pays their mean", async ({ page, model }) => {
  const score = (prompt: string): number =>
    prompt.includes("criteria literally") ? 90 : prompt.includes("by outcome") ? 80 : 55;
  const findings = [{ criterion: 1, met: "NOT_MET", note: "It has no summary." }];
  model.answer((prompt) => ({ score: score(prompt), reason: `Worth ${score(prompt)}.`, findings }));
  await useModel(page, model.endpoint, model.name);
  const more = async (): Promise<void> => {
    await button(page, "Assign the Worker burner").click();
    await field(page, "Grading").selectOption("GRADED");
    await field(page, "Track-record bonus").check();
  };
  await sealCase(page, { reward: "5", criteria: "A clear report", more });
  await actAs(page, "Worker");
  await submitText(page, "The report");
  await judge(page, "PARTIAL");
  await expect(page.getByRole("list", { name: "Readings" }).getByRole("listitem")).toHaveText([
    /Literal.*90\/100Worth 90/,
    /Outcome.*80\/100Worth 80/,
    /Sceptical.*55\/100Worth 55/,
  ]);
  await expect(page.getByRole("list", { name: "Findings" })).toContainText(
    /A clear report.*no summary/,
  );
  await expect(panel(page, "Verdict")).toContainText(/75\/100.*80%/);
  await moveClock(page, "+7 days");
  await finalize(page);
  await expectGain(page, "Worker", opening, "4");
  await expectGain(page, "Creator", opening, "-4");
});

test("an appeal overturns a verdict, which stays in view and is not confused with the ruling", async ({
  page,
}) => {
  const id = await sealCase(page, { reward: "10" });
  await actAs(page, "Worker");
  await submitText(page, "finished");
  await judge(page, "REJECT");
  await expect(await openAction(page, "Appeal")).toContainText(/a bond of 1 GEN.*fee of 0.2 GEN/);
  await expectAccessible(page);
  await act(page, "Appeal", { Grounds: "Finished means done." });
  await expectStatus(page, "APPEALED");
  await expect(panel(page, "Verdict")).toContainText("REJECT");

  await actAs(page, "Juror 1");
  await goTo(page, "Jury");
  const hearing = page.getByRole("article").filter({ hasText: "Finished means done." });
  await expect(hearing.getByRole("region", { name: "Verdict" })).toContainText("REJECT");
  await expect(hearing.getByRole("region", { name: "Evidence" })).toContainText("finished");
  await expect(hearing).toContainText(/Criteria.*Next step.*Those who vote share 0.2 GEN/);
  await button(hearing, "Cast vote").click();
  await expect(button(hearing, "0%")).toBeFocused();
  await button(hearing, "100%").click();
  await expect(hearing).toContainText("10.8 GEN to worker: 1 GEN bond returned, 9.8 GEN pay");
  await field(hearing, "Reason").fill("Same meaning.");
  await button(hearing, "Cast vote").click();
  await settled(page);
  await button(hearing, "Act as Juror 2").click();
  await hearing.getByRole("link", { name: `#${id}` }).click();
  await expectStatus(page, "APPEALED");
  await vote(page, 100, "I agree.");
  await button(page, "Act as Creator").click();
  await button(page, "Pass").click();
  await expect(page.getByRole("dialog")).toContainText("100% the ruling at once");
  await button(page.getByRole("dialog"), "Pass").click();
  await settled(page);

  const ruling = panel(page, "Jurors' ruling");
  await expect(ruling).toContainText(/APPROVE.*passed The funder/);
  await expect(ruling).not.toContainText(/\bAI\b|checker/);
  await expect(panel(page, "Verdict")).toContainText("The jurors overruled this verdict");
  await expect(panel(page, "Verdict").locator(".stamp")).toHaveText("REJECT");
  await finalize(page);
  const payouts = panel(page, "Who gets what");
  await expect(payouts).toContainText("by the jurors' ruling");
  await expect(payouts.getByRole("listitem")).toHaveText([
    /^10.8 GEN to .*Worker.*1 GEN bond returned, 9.8 GEN pay$/,
    /^0.1 GEN juror's fee to .*Juror 1/,
    /^0.1 GEN juror's fee to .*Juror 2/,
  ]);
  await expect(panel(page, "Timeline")).toContainText(/Taken to the jurors by.*1 GEN paid in/);
  await expectAccessible(page);
  await expectGain(page, "Worker", opening, "9.8");
  await expectExported(page, { bond_paid_gen: "1", bond_received_gen: "1", net_gen: "9.8" });
  await expectGain(page, "Juror 1", opening, "0.1");
  await expectExported(page, { juror_fee_gen: "0.1", net_gen: "0.1" });
});

test("a claim that lapses forfeits its stake, as the worker was warned", async ({ page }) => {
  await sealCase(page, {
    reward: "10",
    more: () => field(page, "Stake (%)").fill("20"),
  });
  await actAs(page, "Worker");
  await expect(await openAction(page, "Claim case")).toContainText("a stake of 2 GEN. You lose it");
  await act(page, "Claim case");
  await moveClock(page, "+7 days", "+1 day");
  await actAs(page, "Creator");
  await expect(panel(page, "Next step")).toContainText("forfeits the worker's stake of 2 GEN");
  await act(page, "Release claim");
  await expectStatus(page, "OPEN");
  for (const name of ["Who gets what", "Timeline"]) {
    await expect(panel(page, name)).toContainText(/1 GEN forfeited stake to \S+ \(Creator\)/);
  }
  await expectGain(page, "Creator", opening, "-9");
  await expectExported(page, { funded_gen: "10", stake_received_gen: "1", net_gen: "-9" });
  await expectGain(page, "Worker", opening, "-2");
  await expectExported(page, { stake_lost_gen: "2", stake_paid_gen: "2", net_gen: "-2" });
});

test("a team shares the pay and a tip, and the account shows and exports it", async ({ page }) => {
  const [worker, mate] = [await addressOf(page, "Worker"), `0x${"7".repeat(40)}`];
  await actAs(page, "Creator");
  await sealCase(page, { title: "=1+1", reward: "10" });
  await actAs(page, "Worker");
  await act(page, "Claim case");
  await act(page, "Set team", { Members: `${worker} 70\n${mate}, 30%` });
  await submitText(page);
  await judge(page);
  await actAs(page, "Creator");
  await finalize(page);
  await expect(panel(page, "Who gets what")).toContainText("3 GEN pay to 0x7777");
  await moveClock(page, "+1 day");
  await act(page, "Send tip", { "Amount (GEN)": "0,5" });
  await expectGain(page, "Worker", opening, "7.35");

  await goTo(page, "Account");
  await expect(panel(page, "Reputation")).toContainText(/Earned7 GENTips0.35 GENCompleted1/);
  await expect(panel(page, "Scores")).toContainText("100% of 10 GEN");
  await expect(
    panel(page, "Leaderboard").getByRole("listitem").filter({ hasText: "0x7777" }),
  ).toContainText("3 GEN");
  await expect(page.getByRole("img", { name: "The net sum, oldest first" })).toBeVisible();
  await expectAccessible(page);
  await expect(panel(page, "Leaderboard")).toContainText("1 completed · 1 payer");
  const rows = await exported(page);
  expect(rows.filter(({ kind }) => kind !== "WITHDRAWAL")).toMatchObject([
    { title: `"'=1+1"`, kind: "PAY", net_gen: "7" },
    { kind: "TIP", net_gen: "0.35" },
  ]);
});

test("a co-funder can join a case and leave it", async ({ page }) => {
  await sealCase(page, { reward: "10" });
  await actAs(page, "Worker");
  await act(page, "Add funds", { "Amount (GEN)": "2.5" });
  await expect(page.getByRole("main").locator("header")).toContainText("12.5 GEN");
  await expect(panel(page, "Next step")).toContainText(
    "Take your funds back before you work on it.",
  );
  await act(page, "Take funds back");
  await expectGain(page, "Worker", opening, "0");
});

test("the parties can settle by agreement, and see the split first", async ({ page }) => {
  await sealCase(page, { reward: "10" });
  await actAs(page, "Worker");
  await submitText(page);
  await act(page, "Offer to settle", { "Worker's share (%)": "35" });
  await actAs(page, "Creator");
  await expect(panel(page, "Next step")).toContainText("offers to settle at 35%");
  const form = await openAction(page, "Offer to settle");
  await expect(form).toContainText("The latest offer is 35%");
  await expect(field(form, "Worker's share (%)")).toHaveValue("");
  await button(form, "Fill in 35%").click();
  await expect(form).toContainText(/3.5 GEN pay to.*6.5 GEN refund to/);
  await act(page, "Offer to settle");
  await expect(panel(page, "Who gets what")).toContainText("by agreement");
  await expectGain(page, "Worker", opening, "3.5");
});

function hire(page: Page): () => Promise<void> {
  return () => button(page, "Assign the Worker burner").click();
}

test("a hire's work that gets no verdict can go to the jurors, be reset, or be refunded", async ({
  page,
}) => {
  await sealCase(page, { more: hire(page) });
  await actAs(page, "Worker");
  await submitText(page);
  await expect(panel(page, "Next step")).toContainText(/Take to the jurors.*You can from/);
  await moveClock(page, "+7 days");
  await expect(button(page, "Take to the jurors")).toBeVisible();
  await actAs(page, "Creator");
  await act(page, "Reset submission");
  await expectStatus(page, "CLAIMED");

  await actAs(page, "Worker");
  await submitText(page);
  await expect(panel(page, "Submissions").getByRole("link")).toHaveCount(2);
  await moveClock(page, "+7 days");
  await act(page, "Take to the jurors", { Grounds: "Nobody judges it." });
  await expect(panel(page, "Hearing")).toContainText("Nobody judges it.");
  await moveClock(page, "+7 days", "+7 days", "+7 days");
  await actAs(page, "Creator");
  await moveClock(page, "+7 days", "+7 days");
  await act(page, "Refund unjudged work");
  await expectStatus(page, "REFUNDED");
  await expectGain(page, "Creator", opening, "0");
});

test("a claimed case is canceled at once when its worker agrees, and the stake returns", async ({
  page,
}) => {
  await sealCase(page, { reward: "10", more: () => field(page, "Stake (%)").fill("20") });
  await actAs(page, "Worker");
  await act(page, "Claim case");
  await submitText(page);
  await act(page, "Withdraw submission");
  await expect(field(page, "Proof text")).toHaveValue("done");
  await actAs(page, "Creator");
  await act(page, "Ask to cancel");
  await expectStatus(page, "CLAIMED");
  await actAs(page, "Worker");
  await act(page, "Agree to cancel");
  await expectStatus(page, "CANCELED");
  await expectGain(page, "Worker", opening, "0");
  await expectGain(page, "Creator", opening, "0");
});

test("a hire's deadline is extended, and its terms change once both sides agree", async ({
  page,
}) => {
  await fillCase(page, { more: hire(page) });
  await field(page, "Deadline (optional)").fill("2099-03-31");
  await confirmCase(page);
  await actAs(page, "Worker");
  await act(page, "Claim case");
  await actAs(page, "Creator");
  await act(page, "Extend deadline", { "New deadline": "2099-04-30" });
  await expect(panel(page, "Terms")).toContainText("2099-04-30 23:59");

  await button(page, "Change terms").click();
  await field(page, "Criteria").fill("The proof text must say finished");
  await button(page, "Review the changes").click();
  await button(page, "Propose these terms").click();
  await expect(panel(page, "Proposed terms")).toContainText(
    /must say done.*must say finished.*Creator/,
  );
  await expect(panel(page, "Criteria")).toContainText("must say done");
  await actAs(page, "Worker");
  const form = await openAction(page, "Review new terms");
  await expectAccessible(page);
  await button(form, "Agree to these terms").click();
  await settled(page);
  await expect(panel(page, "Criteria")).toContainText("must say finished");
  await expect(panel(page, "Proposed terms")).toHaveCount(0);
  await submitText(page, "finished");
  await judge(page);
});

test("a claim can be dropped, and a reward topped up while work is in", async ({ page }) => {
  await sealCase(page);
  await actAs(page, "Worker");
  await act(page, "Claim case");
  await act(page, "Drop claim");
  await expectStatus(page, "OPEN");
  await submitText(page);
  await actAs(page, "Creator");
  await act(page, "Add funds", { "Amount (GEN)": "2" });
  await judge(page);
  await finalize(page);
  await expectGain(page, "Worker", opening, "3");
});

test("on the guide's example, a team that the creator proposes pays once the worker sets it", async ({
  page,
}) => {
  const worker = await addressOf(page, "Worker");
  await actAs(page, "Creator");
  await page.goto("./new?example");
  await confirmCase(page);
  await act(page, "Propose team", { Members: `${worker} 60\n0x${"7".repeat(40)} 40` });
  await actAs(page, "Worker");
  await act(page, "Claim case");
  await button(await openAction(page, "Set team"), "Fill in the proposal").click();
  await act(page, "Set team");
  await submitText(page);
  await judge(page);
  await actAs(page, "Creator");
  await finalize(page);
  await expectGain(page, "Worker", opening, "0.6");
});
