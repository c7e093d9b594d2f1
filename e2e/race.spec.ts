// Open bounties with several entries: who is paid, and what the funders can do about it.

import type { Locator, Page } from "@playwright/test";
import { openCases } from "./cases.ts";
import { startOn } from "./frame.ts";
import { type unsigned, write } from "./harness/escrow.ts";
import { type ChainNode, expect, expectAccessible, type GitHub, test } from "./harness/index.ts";
import {
  type Actor,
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
  settled,
  total,
  tryAction,
  wei,
} from "./steps.ts";

/** A node seats jurors of its own, so all five burners can take part. */
const [ALICE, BOB, CAROL, BACKER] = ["Worker", "Juror 1", "Juror 2", "Juror 3"] as const;
const EVERYONE: Actor[] = ["Creator", ALICE, BOB, CAROL, BACKER];
const JURORS = ["01", "02"].map((byte) => `0x${byte.repeat(20)}`);

let node: ChainNode;
/** Every burner starts with the same balance. */
let opening: bigint;

test.beforeEach(async ({ page, context, github, startNode }) => {
  await github.standIn(context);
  node = await startNode();
  await startOn(page, node);
  opening = await balance(page);
});

function change(line: string): { filename: string; patch: string }[] {
  return [{ filename: "src/net.rs", patch: `@@ -0,0 +1 @@\n+${line}` }];
}

/** A pull request that meets the criteria, unless it is given another line of code. */
function pull(
  github: GitHub,
  number: number,
  author: string,
  body = "",
  code = "retry();",
): string {
  return github.pull({
    repo: "octo/app",
    number,
    author,
    body,
    title: `Fix by ${author}`,
    files: change(code),
  });
}

async function workerLine(page: Page, actor: Actor): Promise<string> {
  return `ProofWorks worker: ${await addressOf(page, actor)}`;
}

async function openBounty(page: Page, github: GitHub, reward: string): Promise<void> {
  github.issue({ repo: "octo/app", number: 3, title: "Retry on failure" });
  await actAs(page, "Creator");
  await fillCase(page, { reward, criteria: 'The diff adds "retry()"', evidence: "A pull request" });
  await field(page, "Repository (optional)").fill("octo/app");
  await confirmCase(page);
}

async function enter(page: Page, actor: Actor, link: string): Promise<void> {
  await actAs(page, actor);
  await act(page, "Submit proof", { "Pull request link": link });
}

function entries(page: Page): Locator {
  return panel(page, "Entries").getByRole("link");
}

async function choose(page: Page, author: string): Promise<void> {
  await entries(page).filter({ hasText: author }).click();
  await expect(page.getByTestId("entry")).toContainText(author);
}

test("three contributors race, the merged one is paid after two pushes, and every export adds up", async ({
  page,
  github,
}) => {
  const links = [
    pull(github, 11, "alice", await workerLine(page, ALICE)),
    pull(github, 12, "bob", await workerLine(page, BOB), "attempt();"),
    pull(github, 13, "carol", await workerLine(page, CAROL)),
  ];
  await openBounty(page, github, "3.000000000000000007");
  await actAs(page, BACKER);
  await act(page, "Add funds", { "Amount (GEN)": "1.000000000000000004" });
  await enter(page, ALICE, links[0]);
  await expect(panel(page, "Entries")).toHaveCount(0);
  await enter(page, BOB, links[1]);
  await enter(page, CAROL, links[2]);
  await expect(page).toHaveURL(/entry=3&/);
  await expect(entries(page)).toHaveText([
    /alice #11/,
    /bob #12/,
    /carol \(you\) #13.*Withdraw submission/,
  ]);

  await choose(page, "bob");
  github.push(links[1], change("again();"));
  await act(page, "Read the link again");
  github.push(links[1], change("retry();"));
  github.merge(links[1]);
  await actAs(page, "Creator");
  await judge(page);
  await expect(entries(page).first()).toContainText(/bob.*Approved front-runner.*100\/100/);
  await expect(panel(page, "Next step")).toContainText("Entry 2 leads a race of 3");
  await page.reload();
  await expect(panel(page, "Verdict")).toContainText("APPROVE");
  await expectAccessible(page);

  await actAs(page, ALICE);
  await act(page, "Flag verdict", { Grounds: "Mine came first." });
  for (const juror of JURORS)
    await write(node, juror, "cast_jury_vote", [1, 100, 0, "His was merged.", 2]);
  await page.reload();
  await button(page, "Move the clock to the ruling").click();
  await expect(panel(page, "Jurors' ruling")).toContainText("failed");
  await actAs(page, CAROL);
  await finalize(page);
  await expectStatus(page, "PAID");
  await expect(entries(page)).toHaveText([/bob.*Paid/, /alice.*Outrun/, /carol.*Outrun/]);
  await expect(panel(page, "Who gets what")).toContainText(
    /0.400000… GEN bond lost by \S+ \(Worker\)/,
  );
  await act(page, "Send tip", { "Amount (GEN)": "0.25" });

  // The failed bond is a tenth of the reward. The jurors get a fifth of it, and the payee the rest.
  const gains = [
    "-3.000000000000000007",
    "-0.400000000000000001",
    "4.570000000000000012",
    "-0.25",
    "-1.000000000000000004",
  ];
  for (const [at, actor] of EVERYONE.entries()) {
    await expectGain(page, actor, opening, gains[at]);
    const rows = await exported(page);
    const sums = [total(rows, "wallet_gen"), total(rows, "net_gen")];
    expect(sums, actor).toEqual([wei(gains[at]), wei(gains[at])]);
    if (actor === BOB) {
      const pay = rows.find(({ kind }) => kind === "PAY");
      expect(pay).toMatchObject({ entry: "2", pull_request: `"${links[1]}"`, author: '"bob"' });
    }
  }
});

test("a funder sees whose pull request a link is, and pays it with one signature", async ({
  page,
  github,
}) => {
  pull(github, 21, "alice", await workerLine(page, ALICE));
  await openBounty(page, github, "2");
  const form = await openAction(page, "Award a pull request");
  await field(form, "Pull request link").fill("#12");
  await button(form, "Find the pull request").click();
  await expect(form.getByRole("alert")).toBeVisible();
  await field(form, "Pull request link").fill("#21");
  await button(form, "Find the pull request").click();
  await expect(form).toContainText(/#21 Fix by alice.*\(Worker\)/);
  await expectAccessible(page);
  await act(page, "Award a pull request");
  await expect(panel(page, "Who gets what")).toContainText("by the funders' award");
  await expectGain(page, ALICE, opening, "2");
});

test("a part is awarded only with the payee's consent, and waits for a rival", async ({
  page,
  github,
}) => {
  const links = [pull(github, 11, "alice", await workerLine(page, ALICE)), pull(github, 12, "bob")];
  await openBounty(page, github, "10");
  await enter(page, ALICE, links[0]);
  await enter(page, BOB, links[1]);
  await actAs(page, "Creator");
  await choose(page, "alice");
  await act(page, "Award", { "Worker's share (%)": "60" });
  await expectStatus(page, "SUBMITTED");
  await actAs(page, ALICE);
  await button(await openAction(page, "Offer to settle"), "Fill in 60%").click();
  await act(page, "Offer to settle");
  await expect(entries(page).first()).toContainText(/alice.*Awarded/);
  await moveClock(page, "+7 days");
  await act(page, "Pay award");
  await expectGain(page, ALICE, opening, "6");
});

test("pay for an author with no address is held, and comes with their gist", async ({
  page,
  github,
}) => {
  const link = pull(github, 11, "dana");
  await openBounty(page, github, "2");
  github.merge(link);
  await enter(page, "Creator", link);
  await judge(page);
  await finalize(page);
  await expect(panel(page, "Who gets what")).toContainText("2 GEN held for dana");
  await expectAccessible(page);

  await actAs(page, ALICE);
  await page.goto("./account?link=dana");
  const text = await page.getByTestId("gist-text").innerText();
  await field(page, "Link to the gist").fill(github.gist({ owner: "dana", text }));
  await button(page, "Link the account").click();
  await expectGain(page, ALICE, opening, "2");
  await page.goto("./case/1");
  await expect(panel(page, "Who gets what").getByRole("listitem")).toHaveText([
    /^2 GEN pay to .*Worker/,
  ]);
});

test("a cancellation with a live entry has a date, after which anyone completes it", async ({
  page,
  github,
}) => {
  const link = pull(github, 11, "alice");
  await openBounty(page, github, "2");
  await enter(page, ALICE, link);
  await actAs(page, "Creator");
  await expect(await openAction(page, "Ask to cancel")).toContainText(/has until \d{4}-\d\d-\d\d/);
  await act(page, "Ask to cancel");
  await expect(panel(page, "Next step")).toContainText(/takes no new entry.*refunded from \d{4}/);
  await moveClock(page, "+7 days", "+7 days");
  await actAs(page, BOB);
  await expect(button(page, "Submit proof").or(button(page, "Complete cancellation"))).toHaveCount(
    0,
  );
  await moveClock(page, "+7 days");
  await expect(await openAction(page, "Complete cancellation")).toContainText("2 GEN refund to");
  await act(page, "Complete cancellation");
  await expectStatus(page, "CANCELED");
  await expectGain(page, "Creator", opening, "0");
});

test("anyone can post the bond for rejected work that was merged, and each entry is heard apart", async ({
  page,
  github,
}) => {
  const jurors: string[] = [];
  for (const actor of [BOB, CAROL, BACKER]) jurors.push(await addressOf(page, actor));
  await node.call("sandbox_setJurors", jurors);
  await page.reload();
  await expect(page.getByTestId("balance")).toBeVisible();
  const links = [pull(github, 11, "dana", "", "one();"), pull(github, 12, "erin", "", "two();")];
  await openBounty(page, github, "10");
  for (const link of links) {
    github.merge(link);
    await enter(page, ALICE, link);
    await judge(page, "REJECT");
    await expect(await openAction(page, "Appeal for the author")).toContainText("a bond of 1 GEN");
    await act(page, "Appeal for the author", { Grounds: `See ${link}` });
  }

  await actAs(page, BOB);
  await goTo(page, "Jury");
  const hearings = page.getByRole("article");
  await expect(hearings).toHaveText([
    /Entry 1: #11 by dana.*pull\/11/,
    /Entry 2: #12 by erin.*pull\/12/,
  ]);
  await button(hearings.last(), "100%").click();
  await field(hearings.last(), "Reason").fill("It does retry.");
  await button(hearings.last(), "Cast vote").click();
  await settled(page);
  await expect(hearings.last()).toContainText("voted 100%");
  await expect(hearings.first()).not.toContainText("voted 100%");
  await expectAccessible(page);
});

test("an author whose work was taken without a merge goes to the jurors on a bond", async ({
  page,
  github,
}) => {
  const link = pull(github, 11, "alice", await workerLine(page, ALICE));
  await openBounty(page, github, "10");
  await enter(page, ALICE, link);
  await expect(await openAction(page, "Take to the jurors")).toContainText("a bond of 1 GEN");
  await act(page, "Take to the jurors", { Grounds: "They copied it." });
  await expect(panel(page, "Hearing")).toContainText(/on a bond of 1 GEN.*They copied it/);
  await expectGain(page, ALICE, opening, "-1");
});

test("a long race is paged and searched on a phone, and new rivals do not disturb a form", async ({
  page,
}) => {
  const submit = (at: number): Parameters<typeof unsigned> => [
    `0x${(0xa0 + at).toString(16).repeat(20)}`,
    "submit_proof",
    [1, "", `Attempt ${at}`],
  ];
  await openCases(node, ["Say done"]);
  for (let at = 1; at <= 13; at++) await write(node, ...submit(at));
  await page.setViewportSize({ width: 390, height: 844 });
  await page.clock.install();
  await page.goto("./case/1?entry=9");
  await expect(panel(page, "Evidence")).toContainText("Attempt 9");
  await expect(panel(page, "Entries")).toContainText("7–12 of 13");
  await entries(page).first().click();
  await expect(page.getByTestId("entry")).toBeInViewport();
  await button(page, "Next").click();
  await expect(entries(page)).toHaveCount(1);
  await field(page, "Find an entry").fill("0xa4a4");
  await entries(page).click();
  await expect(panel(page, "Evidence")).toContainText("Attempt 4");
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(390);
  await expectAccessible(page);

  await field(page, "Find an entry").fill("");
  await field(await openAction(page, "Submit proof"), "Proof text").fill("done");
  await write(node, ...submit(14));
  await page.clock.fastForward("01:10");
  await expect(page.getByText("of 14")).toBeAttached();
  await expect(field(page, "Proof text")).toBeFocused();
  await tryAction(page, "Submit proof");
  await expect(page.getByTestId("entry")).toContainText("Entry 15");
});
