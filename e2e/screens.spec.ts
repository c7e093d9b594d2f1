// The screens on a phone and by keyboard alone, and what they show for a slow node, a lost one or a bad link.

import type { Page } from "@playwright/test";
import { fundIssue, REPO } from "./bounties.ts";
import { FUNDER } from "./cases.ts";
import { linkTo, startOn } from "./frame.ts";
import { deploySuccessor, GEN, write } from "./harness/escrow.ts";
import { expect, expectAccessible, expectFits, test } from "./harness/index.ts";
import { expectFocusShown, press, tabTo, type } from "./keyboard.ts";
import { addressOf, button, expectStatus, field, panel, settled } from "./steps.ts";

const WRITER = `0x${"d0".repeat(20)}`;
const TABLE = [
  "| Milestone | Deliverable | Evidence | Cost |",
  "|-|-|-|-|",
  "| Parser | The diff adds `lex()` | Pull request | $3,000 |",
  "| Manual | Explains each flag of the command line | Document | $1,000 |",
].join("\n");

test.use({ viewport: { width: 390, height: 844 } });

async function expectUsable(page: Page): Promise<void> {
  await expectFocusShown(page);
  await expectFits(page);
  await expectAccessible(page);
}

function menu(page: Page, name: string): Promise<void> {
  return press(page.getByRole("navigation", { name: "Screens" }).getByRole("link", { name }));
}

test("a table is funded and amended, its race searched and awarded, and the ledger exported", async ({
  page,
  github,
  startNode,
}) => {
  await github.standIn(page.context());
  const node = await startNode();
  await page.goto(linkTo(node));
  await press(button(page, "Trust this link"));
  await expect(page.getByRole("main")).toBeFocused();
  await press(button(page, "Use free burners"));
  await expect(page.getByTestId("balance")).toHaveText("100 GEN");
  await expect(panel(page, "Acting account")).toBeFocused();

  await menu(page, "New case");
  const issue = github.issue({ repo: REPO, number: 1, title: "A parser", body: TABLE });
  await type(field(page, "Source link (optional)"), issue);
  await expect(field(page, "Milestone 1 share")).toHaveValue("75");
  await type(field(page, "Reward (GEN)"), "4");
  await expectUsable(page);
  await press(button(page, "Seal new case"));
  await press(button(page, "Fund 4 GEN"));
  await expectStatus(page, "OPEN");
  await expect(panel(page, "Description").locator("td")).toHaveCount(8);
  await expect(panel(page, "First visit")).toBeHidden();
  await expectUsable(page);

  await press(button(page, "Change terms"));
  await type(field(page, "Milestone 2 title"), "Handbook");
  await press(button(page, "Review the changes"));
  await expect(page.getByRole("dialog")).toContainText(/Manual.*Handbook/);
  await expectUsable(page);
  await press(button(page, "Change the terms"));
  await expect(panel(page, "Milestones")).toContainText("Handbook");
  await expectFocusShown(page);

  const links = ["ada", "bo", "cy", "di", "ed", "flo", "gus"].map((author, at) => {
    const files = [{ filename: "src/lex.rs", patch: `@@ -0,0 +1 @@\n+lex() // ${author}` }];
    return github.pull({ repo: REPO, number: 11 + at, title: "Add a lexer", author, files });
  });
  for (const link of links) await write(node, WRITER, "submit_milestone_proof", [1, 1, link, ""]);
  const lookAgain = (): Promise<boolean> => page.evaluate(() => dispatchEvent(new Event("online")));
  await lookAgain();
  await expect(panel(page, "Entries")).toContainText("of 7");
  const entries = panel(page, "Entries").getByRole("link");
  await tabTo(entries.filter({ hasText: "ada" }));
  const { time } = await node.call<{ time: number }>("sandbox_info");
  github.merge(links[1], { at: time + 5 });
  await write(node, WRITER, "evaluate_milestone", [1, 1, 2]);
  await lookAgain();
  await expect(entries.first()).toContainText("bo #12");
  await expect(page.locator(":focus")).toContainText("ada #11");

  await type(field(page, "Find an entry"), "nobody");
  await expect(panel(page, "Entries")).toContainText("No entry matches");
  await type(field(page, "Find an entry"), "gus");
  await press(entries);
  await expect(page.getByTestId("entry")).toContainText("gus");
  await expectUsable(page);
  await press(button(page, "Award"));
  await expect(page.getByRole("dialog")).toContainText("held for gus");
  await expectUsable(page);
  await page.keyboard.press("Escape");
  await expect(button(page, "Award")).toBeFocused();

  await menu(page, "Account");
  const download = page.waitForEvent("download");
  await press(button(page, "Export as CSV"));
  await download;
  await type(field(page, "GitHub login"), "gus");
  await page.keyboard.press("Enter");
  await type(field(page, "Link to the gist"), "not a gist");
  await page.keyboard.press("Enter");
  await expect(field(page, "Link to the gist")).toHaveAttribute("aria-invalid", "true");
  await expectUsable(page);
});

test("jurors are drawn and vote, and a successor leads back to their contract", async ({
  page,
  startNode,
}) => {
  const node = await startNode();
  await startOn(page, node);
  const roster: string[] = [];
  for (const actor of ["Worker", "Juror 1", "Juror 2", "Juror 3", "Creator"] as const) {
    roster.push(await addressOf(page, actor));
  }
  await node.call("sandbox_setJurors", roster.slice(0, 4));
  const task = ["Say done", "", "The proof text must say done", "TEXT_SUBMISSION", 0, ""];
  await write(node, FUNDER, "create_task", task, 10n * GEN);
  await write(node, WRITER, "submit_proof", [1, "", "finished"]);
  await write(node, WRITER, "evaluate_task", [1]);
  await write(node, WRITER, "appeal_verdict", [1, 0, "Finished means done."], GEN);

  await page.goto("./case/1");
  await press(button(page, "Move the clock to the draw"));
  await expect(panel(page, "Hearing")).toContainText("yet to vote");
  await expectUsable(page);
  await menu(page, "Jury");
  await press(page.getByRole("list", { name: "Hearings that wait" }).getByRole("link"));
  await expect(page.getByRole("article").getByRole("link").first()).toBeFocused();
  await press(button(page, /^Act as/));
  await expect(panel(page, "Next step")).toBeFocused();
  await press(button(page, "100%"));
  await type(field(page, "Reason"), "It says so.");
  await expectUsable(page);
  await press(button(page, "Cast vote"));
  await settled(page);
  await expectFocusShown(page);

  await page.goto(linkTo({ ...node, contract: await deploySuccessor(node) }));
  await press(button(page, "Trust this link"));
  await menu(page, "Account");
  await tabTo(panel(page, "Earlier contracts").getByRole("link"));
  await expectUsable(page);
  await menu(page, "Settings");
  await tabTo(panel(page, "Deployments").getByRole("link", { name: node.contract }));
  await expectUsable(page);
});

test("each screen says that it waits for the node, then that it has lost it, and recovers", async ({
  context,
  github,
  startNode,
}) => {
  await github.standIn(context);
  const node = await startNode();
  await fundIssue(node, github);
  github.user("ada");
  const screens = [
    ["case/1?", "Stop rattle"],
    ["new?amend=1&", "Review the changes"],
    ["jury?", "Choose an account above"],
    [`account/${FUNDER}?`, "Export as CSV"],
    ["account?link=ada&", "Choose the account that is to be paid"],
    ["collect/ada?case=1&", "For ada on GitHub"],
    [`repo/${REPO}?`, "Stop rattle"],
  ];
  let lose = (): void => {};
  const lost = new Promise<void>((resolve) => {
    lose = resolve;
  });
  await context.route(node.rpc, (route) => lost.then(() => route.abort()));
  const pages: Page[] = [];
  for (const [path] of screens) {
    const page = await context.newPage();
    await page.goto(linkTo(node).replace("?", path));
    await expect(page.getByRole("main"), path).toContainText(/Reading (the|what)/);
    pages.push(page);
  }
  lose();
  for (const page of pages) {
    await expect(page.getByRole("main"), page.url()).toContainText("could not be reached");
    await expectFits(page);
  }
  await expectAccessible(pages[3]);
  await context.unroute(node.rpc);
  for (const [at, page] of pages.entries()) {
    await page.evaluate(() => dispatchEvent(new Event("online")));
    await expect(page.getByRole("main"), page.url()).toContainText(screens[at][1]);
  }
});

test("a link that names nothing says so", async ({ page, github, startNode }) => {
  const node = await startNode();
  await fundIssue(node, github);
  for (const [path, words] of [
    ["case/1?entry=9&", /names an entry that the case does not have.*You need no account/],
    ["case/1?m=two&", /names a milestone that the case does not have/],
    ["new?amend=9&", /no case with this number/],
    ["account/0x12?", /not whole. An address is/],
    [`repo/${REPO}?funder=me&`, /not whole. An address is/],
    ["repo/widgets?", /not whole. It names no repository.*Back to the docket/],
  ] as const) {
    await page.goto(linkTo(node).replace("?", path));
    await expect(page.getByRole("main"), path).toContainText(words);
    await expectFits(page);
  }
  await expectAccessible(page);
});
