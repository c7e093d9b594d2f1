import type { Locator, Page } from "@playwright/test";
import { FUNDER } from "./cases.ts";
import { arriveAt, startOn } from "./frame.ts";
import { GEN, read, write } from "./harness/escrow.ts";
import { type ChainNode, expect, expectAccessible, test } from "./harness/index.ts";
import {
  type Actor,
  act,
  actAs,
  addressOf,
  button,
  expectStatus,
  field,
  fillCase,
  goTo,
  judge,
  moveClock,
  panel,
  sealCase,
  settled,
  start,
  submitText,
  vote,
} from "./steps.ts";
import { TestWallet } from "./wallet.ts";

const BURNERS: Actor[] = ["Creator", "Worker", "Juror 1", "Juror 2", "Juror 3"];
const WRITER = `0x${"d0".repeat(20)}`;
const DAY = 86_400;
const CRITERIA = "The proof text must say done";

function queue(page: Page): Locator {
  return page.getByRole("list", { name: "Hearings that wait" }).getByRole("link");
}

function seats(page: Page): Locator {
  return page.getByRole("list", { name: "Jurors", exact: true }).locator("> li");
}

/** The burners whose seats say this. */
async function seated(page: Page, state: string, count: number): Promise<Actor[]> {
  const found = seats(page).filter({ hasText: state });
  await expect(found).toHaveCount(count);
  return (await found.allInnerTexts()).map((text) => /\((.+?)\)/.exec(text)?.[1] as Actor);
}

/** Brings the app's next look at the node forward. It would come within a minute. */
async function nextRound(page: Page): Promise<void> {
  await page.evaluate(() => dispatchEvent(new Event("online")));
}

async function setRoster(page: Page, node: ChainNode, actors: Actor[]): Promise<void> {
  const roster: string[] = [];
  for (const actor of actors) roster.push(await addressOf(page, actor));
  await node.call("sandbox_setJurors", roster);
  await page.reload();
  await expect(page.getByTestId("balance")).toBeVisible();
}

/** Opens a case between two strangers, whose work is rejected and appealed. */
async function appealed(node: ChainNode, title: string): Promise<number> {
  await write(
    node,
    FUNDER,
    "create_task",
    [title, "", CRITERIA, "TEXT_SUBMISSION", 0, ""],
    10n * GEN,
  );
  const id = Number(await read(node, "get_task_count"));
  await write(node, WRITER, "submit_proof", [id, "", "finished"]);
  await write(node, WRITER, "evaluate_task", [id]);
  await write(node, WRITER, "appeal_verdict", [id, 0, "Finished means done."], GEN);
  return id;
}

test("a sandbox left for weeks leads to a fresh one, whose sample appeal is ruled in a few clicks", async ({
  page,
}) => {
  await start(page);
  await moveClock(page, "+7 days", "+7 days", "+7 days");
  await goTo(page, "Jury");
  await expect(panel(page, "Jury")).toContainText(/No hearing waits.*ended a hearing on #4/);
  await expectAccessible(page);
  await button(page, "Start a fresh sandbox").click();
  await button(page, "Reset").click();

  await expect(queue(page)).toHaveText([/#4.*Waits for Juror 1, Juror 2, Juror 3/]);
  const hearing = page.getByRole("article");
  await expect(hearing).toContainText(/The test is there.*Verdict.*Pinned.*fn reopen.*Criteria/s);
  for (const juror of ["Juror 1", "Juror 2"]) {
    await button(hearing, `Act as ${juror}`).click();
    await vote(page, 100, "The test is there.");
  }
  await expect(panel(page, "Jurors' ruling")).toContainText(/APPROVE.*succeeded/);
  await expect(panel(page, "Jury")).toHaveText(/No hearing waits for your vote.$/);
  await expectAccessible(page);
  await act(page, "Finalize payout");
});

test("of five jurors three are drawn, an answer sends one back to vote, and the silent are replaced", async ({
  page,
  startNode,
}) => {
  const node = await startNode();
  await startOn(page, node);
  await setRoster(page, node, BURNERS);
  const id = await appealed(node, "Five on the roster");
  await page.goto(`./case/${id}`);
  await expect(panel(page, "Terms")).toContainText("Each hearing draws 3 of these 5 by lot");
  await expect(panel(page, "Hearing")).toContainText(/yet to answer The funder.*Jurors are drawn/);
  await expect(panel(page, "Who gets what")).toContainText("0.2 GEN juror's fee to those who vote");
  await button(page, "Move the clock to the draw").click();
  const [first, silent] = await seated(page, "yet to vote", 3);
  await expect(panel(page, "Hearing")).toContainText(/3 jurors drawn by drand round \d+/);
  await actAs(page, first);
  await vote(page, 100, "It says so.");

  await goTo(page, "Jury");
  await expect(queue(page)).not.toContainText(first);
  await write(node, FUNDER, "answer_hearing", [id, "I asked for <b>one</b> word."]);
  await nextRound(page);
  await expect(queue(page)).toContainText(`${first} (asked again)`);
  const ballot = page.getByRole("form", { name: "Vote again" });
  await expect(ballot).toContainText(/You voted 100%.*The funder.*I asked for <b>one<\/b> word/);
  await expectAccessible(page);
  await button(ballot, "0%").click();
  await act(page, "Vote again", { Reason: "Then it does not." });

  await node.call("sandbox_advanceTime", 7 * DAY);
  await nextRound(page);
  await expect(seats(page)).toHaveCount(5);
  expect(await seated(page, "replaced", 2)).toContain(silent);
  const [second, third] = await seated(page, "yet to vote", 2);
  await actAs(page, silent);
  await expect(page.getByRole("form", { name: "Cast vote" })).toBeHidden();
  await actAs(page, second);
  await vote(page, 40, "Partly.");
  await page.goto(`./case/${id}`);
  const possible = panel(page, "Who gets what").getByRole("rowheader");
  await expect(possible).toHaveText([/ 40%/, / 20%/, / 0%/]);
  await actAs(page, third);
  const last = page.getByRole("form", { name: "Cast vote" });
  await button(last, "100%").click();
  await expect(last).toContainText(/the ruling is 40%, the middle.*3.92 GEN pay/);
  await act(page, "Cast vote", { Reason: "All of it." });
  await expect(panel(page, "Jurors' ruling")).toContainText(/Ruled.*40%.*An earlier vote: 100%/);
  await expectAccessible(page);
});

test("lapsed hearings hide no live one, a new one appears, and no account inherits another's words", async ({
  page,
  startNode,
}) => {
  const node = await startNode();
  await startOn(page, node);
  await setRoster(page, node, BURNERS.slice(2));
  for (const title of ["One", "Two", "Three"]) await appealed(node, title);
  await node.call("sandbox_advanceTime", 19 * DAY);
  await actAs(page, "Creator");
  const milestones = ["Design", "Build"].map((title) => ({
    title,
    criteria: CRITERIA,
    share: "50",
  }));
  const id = await sealCase(page, { reward: "10", milestones });
  for (const milestone of [1, 2]) {
    await write(node, WRITER, "submit_milestone_proof", [id, milestone, "", `part ${milestone}`]);
    await write(node, WRITER, "evaluate_milestone", [id, milestone]);
  }
  await write(node, WRITER, "appeal_verdict", [id, 1, "The design is there."], GEN);
  await nextRound(page);
  await actAs(page, "Juror 1");
  await goTo(page, "Jury");
  await expect(queue(page)).toHaveText([/Milestone 1: Design/]);
  await expect(panel(page, "Jury")).toContainText("ended a hearing on #3 #2 #1");

  const design = page.getByRole("article").first();
  await button(design, "100%").click();
  await field(design, "Reason").fill("Mine alone.");
  await write(node, WRITER, "appeal_verdict", [id, 2, "So is the build."], GEN);
  await nextRound(page);
  await expect(queue(page)).toHaveText([/Milestone 1: Design/, /Milestone 2: Build/]);
  await expect(field(design, "Reason")).toBeFocused();
  await expect(page.getByRole("article").last()).toContainText(
    /So is the build.*part 2.*Cast vote/,
  );

  await actAs(page, "Juror 2");
  await expect(field(design, "Reason")).toHaveValue("");
  await expect(button(design, "100%")).toHaveAttribute("aria-pressed", "false");
  await actAs(page, "Juror 1");
  await expect(field(design, "Reason")).toHaveValue("Mine alone.");
  await page.keyboard.press("j");
  await page.keyboard.press("j");
  await page.keyboard.press("Enter");
  await expect(
    page
      .getByRole("article")
      .last()
      .getByRole("link", { name: `#${id}` }),
  ).toBeFocused();
  await expectAccessible(page);

  await page.keyboard.press("Enter");
  await actAs(page, "Creator");
  await button(page, "Answer").click();
  await expect(field(page, "Your side")).toBeFocused();
  await act(page, "Answer", { "Your side": "Nothing was built." });
  await expect(panel(page, "Hearing")).toContainText(/So is the build.*answers Nothing was built/);

  await node.stop();
  await goTo(page, "Jury");
  await expect(button(panel(page, "Jury"), "Try again")).toBeVisible({ timeout: 120_000 });
});

test("a wallet sees whom jurors are drawn from, and signs a draw only when it asks for one", async ({
  page,
  startNode,
}) => {
  const node = await startNode();
  const wallet = await TestWallet.inject(page, node);
  const roster = ["a1", "b2", "c3", "d4"].map((byte) => `0x${byte.repeat(20)}`);
  await node.call("sandbox_setJurors", roster);
  await arriveAt(page, node);
  await button(page, "Connect wallet").click();
  await button(page, "Switch the wallet").click();
  await fillCase(page);
  await button(page, "Seal new case").click();
  await expect(page.getByRole("dialog")).toContainText("draws 3 of these 4 by lot");
  await node.call("sandbox_setJurors", [...roster, wallet.accounts[0].address]);
  await button(page, "Fund 1 GEN").click();
  await expect(page.getByRole("main")).toContainText("The roster of jurors has changed");
  await expect(page.getByRole("dialog")).toBeHidden();

  await appealed(node, "Drawn by hand");
  await node.call("sandbox_advanceTime", 2 * DAY);
  await nextRound(page);
  await goTo(page, "Jury");
  await expect(queue(page)).toContainText("due to be drawn");
  await expect(page.getByRole("form", { name: "Draw jurors" })).toBeVisible();
  await expectAccessible(page);
  expect(wallet.signatures).toBe(0);
  await act(page, "Draw jurors");
  await expect(seats(page)).toHaveCount(3);
  expect(wallet.signatures).toBe(1);
});

test("a ruling and its reasons stay on a case that has reopened", async ({ page }) => {
  await start(page);
  await sealCase(page, { reward: "10" });
  await actAs(page, "Worker");
  await submitText(page, "finished");
  await judge(page, "REJECT");
  await act(page, "Appeal", { Grounds: "Finished means done." });
  await button(page, "Reply").click();
  await field(page, "Your side").fill("Only the worker's.");
  await page.keyboard.press("Escape");
  await page.keyboard.press("Escape");
  await actAs(page, "Creator");
  await expect(field(page, "Your side")).toHaveValue("");
  await act(page, "Answer", { "Your side": "It does not." });
  for (const juror of ["Juror 1", "Juror 2"] as const) {
    await actAs(page, juror);
    await vote(page, 0, `No, says ${juror}.`);
  }
  await actAs(page, "Creator");
  await button(page, "Finalize rejection").first().click();
  await settled(page);
  await expectStatus(page, "OPEN");
  await page.goto(`${page.url().split("?")[0]}?entry=1`);
  await expect(panel(page, "Jurors' ruling")).toContainText(
    /Finished means done.*It does not.*No, says Juror 1.*No, says Juror 2/,
  );
});

test("a hearing that ran out stays readable under the next one", async ({ page }) => {
  await start(page);
  await sealCase(page, { more: () => button(page, "Assign the Worker burner").click() });
  await actAs(page, "Worker");
  await submitText(page, "finished");
  await moveClock(page, "+7 days");
  await act(page, "Take to the jurors", { Grounds: "Nobody judges it." });
  await moveClock(page, "+7 days", "+7 days", "+7 days");
  await expect(panel(page, "Hearing")).toContainText("ran out without a ruling");
  await judge(page, "REJECT");
  await act(page, "Appeal", { Grounds: "Finished means done." });
  await page.getByText(/An earlier hearing, of .*: no ruling/).click();
  await expect(panel(page, "Hearing")).toContainText(
    /Finished means done.*yet to vote.*Nobody judges it.*no vote/,
  );
  await expectAccessible(page);
});
