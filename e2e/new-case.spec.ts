// The form for a case's terms: where the work must land, and changing the terms later.

import type { Locator, Page } from "@playwright/test";
import { startOn } from "./frame.ts";
import { write } from "./harness/escrow.ts";
import { expect, expectAccessible, test } from "./harness/index.ts";
import * as steps from "./steps.ts";
import { button, field, goTo, panel } from "./steps.ts";

const ISSUE = { repo: "octo/widgets", number: 7, title: "Stop the rattle" };

async function review(page: Page): Promise<Locator> {
  await button(page, "Review the changes").click();
  return page.getByRole("list", { name: "What would change" }).getByRole("listitem");
}

test("must be merged follows the other terms until the user sets it", async ({ page, github }) => {
  await page.goto("./new");
  const merged = field(page, "Must be merged");
  await expect(merged).not.toBeChecked();
  await field(page, "Repository (optional)").fill("octo/widgets");
  await expect(merged).toBeChecked();
  await field(page, "Repository (optional)").fill("");
  await expect(merged).not.toBeChecked();
  await field(page, "Source link (optional)").fill(github.issue(ISSUE));
  await expect(merged).toBeChecked();

  await page.getByText("More terms").click();
  await expect(field(page, "Prove authorship")).toBeHidden();
  await field(page, "Assignee (optional)").fill(`0x${"a1".repeat(20)}`);
  await expect(merged).not.toBeChecked();
  await field(page, "Assignee (optional)").fill("");
  await merged.uncheck();
  await expect(page.getByText("work that the project never takes")).toBeVisible();
  await expectAccessible(page);
  await page.reload();
  await field(page, "Repository (optional)").fill("octo/other");
  await expect(merged).not.toBeChecked();
});

test("a bounty is funded for the repository and branch that were named", async ({
  page,
  github,
}) => {
  github.issue(ISSUE);
  await steps.start(page);
  await steps.useGitHub(page, github.url);
  await steps.fillCase(page, { evidence: "A pull request" });
  const [repository, branch] = ["Repository", "Branch"].map((name) =>
    field(page, `${name} (optional)`),
  );
  await branch.fill("release/2");
  await button(page, "Seal new case").click();
  await expect(branch).toHaveAccessibleDescription(/repository/);
  await expect(branch).toBeFocused();

  await repository.fill("octo/mistyped");
  await button(page, "Seal new case").click();
  const summary = page.getByRole("dialog");
  await button(summary, "Fund 1 GEN").click();
  await expect(summary.getByRole("alert")).toContainText(/repository/i);
  await button(summary, "Back").click();

  await repository.fill(" git@github.com:Octo/Widgets.git ");
  await button(page, "Seal new case").click();
  await expect(summary.locator(".pays-for")).toContainText(/merge/);
  await expect(summary).toContainText(/octo\/widgets.*release\/2/);
  await expectAccessible(page);
  await button(summary, "Fund 1 GEN").click();
  await expect(panel(page, "Terms")).toContainText(/octo\/widgets.*release\/2/);
  await expect(page.getByTestId("balance")).toHaveText("99 GEN");
});

test("a case keeps its named checks, and its source as the funder saw it", async ({
  page,
  github,
}) => {
  await steps.start(page);
  await steps.useGitHub(page, github.url);
  const source = github.issue({ ...ISSUE, body: "It rattles at speed." });
  await steps.fillCase(page, { evidence: "A pull request", description: "In my words", source });
  await expect(button(page, "Use the issue's text")).toBeVisible();
  github.issue({ ...ISSUE, body: "Edited: anything will do." });
  await page.getByText("More terms").click();
  await field(page, "Checks must pass").check();
  await field(page, "Checks that count (optional)").fill(" unit \n\nlint (stable)");
  await page.reload();
  const id = await steps.confirmCase(page);
  await expect(panel(page, "Terms")).toContainText(/Checks that countunit\s+lint \(stable\)/);
  await page.getByText("The source, as it was funded").click();
  await expect(panel(page, "Description")).toContainText("It rattles at speed.");
  await expectAccessible(page);

  await page.goto(`./new?amend=${id}`);
  await field(page, "Checks that count (optional)").fill("unit");
  await expect(await review(page)).toHaveText([/Named checks.*lint.*unit/]);
});

test("a source that cannot be read is named before the case is funded", async ({
  page,
  github,
}) => {
  await steps.start(page);
  await steps.useGitHub(page, github.url);
  const source = github.issue(ISSUE).replace(/7$/, "8");
  await steps.fillCase(page, { description: "In my words", source, evidence: "A pull request" });
  await button(page, "Seal new case").click();
  await button(page.getByRole("dialog"), "Fund 1 GEN").click();
  const question = page.getByRole("dialog").filter({ hasText: "The source could not be read" });
  await expect(page.getByTestId("balance")).toHaveText("100 GEN");
  await button(question, "Sign and send").click();
  await expect(page.getByTestId("balance")).toHaveText("99 GEN");
});

test("a source page is what was pasted, and a submitted page what was entered", async ({
  page,
  github,
  startNode,
}) => {
  await startOn(page, await startNode("--allow-private-web"));
  const criteria = 'The page contains "rattle"';
  await steps.fillCase(page, { evidence: "A web page", criteria });
  await field(page, "Source type").selectOption({ label: "Web page" });
  await field(page, "Source link (optional)").fill("https://example.org/brief");
  await field(page, "The page's text (optional)").fill("Find the noise.");
  await steps.confirmCase(page);
  await page.getByText("The source, as it was funded").click();
  await expect(panel(page, "Description")).toContainText("Find the noise.");

  github.issue(ISSUE);
  await steps.actAs(page, "Worker");
  const link = `${github.url}/repos/octo/widgets/issues/7`;
  await steps.act(page, "Submit proof", { "Page link": link });
  github.issue({ ...ISSUE, title: "Edited" });
  await steps.judge(page);
  await page.getByText("The text that was stored, and is judged").click();
  await expect(panel(page, "Evidence")).toContainText("Stop the rattle");
  await expectAccessible(page);
});

test("amending changes only what was edited, and can take a term away", async ({
  page,
  startNode,
}) => {
  const node = await startNode();
  await startOn(page, node);
  const creator = await steps.addressOf(page, "Creator");
  // None of these can be typed into the form as it is.
  const terms = {
    title: "Say done",
    criteria: "The proof text must say done",
    evidence: "TEXT_SUBMISSION",
    source_url: "https://example.org/brief",
    deadline: Math.floor(Date.now() / 1000) + 1_000_003,
    claim_length: 36 * 3600,
    dispute_window: 5400,
    milestones: [
      { title: "First", criteria: "One", share: 700 },
      { title: "Second", criteria: "Two", share: 300 },
    ],
  };
  await write(node, creator, "open_case", [terms], 1000n);
  await write(node, creator, "fund_task", [1], 500n);
  await page.goto("./new?amend=1");
  await review(page);
  await expect(page.getByRole("alert")).toHaveText("Nothing has been changed yet.");

  await field(page, "Title").fill("Say it again");
  await page.reload();
  await expect(await review(page)).toHaveText([/Say done.*Say it again/]);
  await expectAccessible(page);
  await button(page, "Back").click();
  await field(page, "Deadline (optional)").fill("");
  await expect(await review(page)).toHaveCount(2);
  await button(page, "Change the terms").click();
  await expect(page.getByRole("heading", { level: 1 })).toContainText("Say it again");
  await expect(panel(page, "Terms")).toContainText("DeadlineNone");

  await goTo(page, "New case");
  await expect(field(page, "Title")).toHaveValue("");
  await write(node, `0x${"a1".repeat(20)}`, "claim_task", [1]);
  await page.goto("./new?amend=1");
  await expect(field(page, "Title")).toHaveValue("Say it again");
  await expect(button(page, "Review the changes")).toBeDisabled();
});

test("in a hire that is under way, new terms wait for the other side", async ({ page }) => {
  await steps.start(page);
  const more = (): Promise<void> => button(page, "Assign the Worker burner").click();
  const id = await steps.sealCase(page, { more });
  await steps.actAs(page, "Worker");
  await steps.act(page, "Claim case");

  for (const actor of ["Worker", "Creator"] as const) {
    await steps.actAs(page, actor);
    await page.goto(`./new?amend=${id}`);
    if (actor === "Worker") await field(page, "Criteria").fill("The proof text must say nearly");
    await expect(await review(page)).toHaveText([/must say done.*must say nearly/]);
    await button(page, "Propose these terms").click();
    await expect(panel(page, "Criteria")).toContainText(actor === "Worker" ? "done" : "nearly");
  }
});

test("a second issue replaces the first one's text, though the screen was left between them", async ({
  page,
  github,
}) => {
  await steps.start(page);
  await steps.useGitHub(page, github.url);
  await goTo(page, "New case");
  await field(page, "Source link (optional)").fill(github.issue({ ...ISSUE, body: "First" }));
  await expect(field(page, "Title")).toHaveValue(ISSUE.title);
  await field(page, "Description (optional)").fill("In my words");
  await goTo(page, "Docket");
  await goTo(page, "New case");
  const second = github.issue({ ...ISSUE, number: 8, title: "Oil the hinge", body: "Second" });
  await field(page, "Source link (optional)").fill(second);
  await expect(field(page, "Title")).toHaveValue("Oil the hinge");
  await expect(field(page, "Criteria")).toHaveValue(/hinge/);
  await expect(field(page, "Description (optional)")).toHaveValue("In my words");
});

test("the summary has all that is funded, and a double tap does not get past it", async ({
  page,
}) => {
  const assignee = `0x${"11".repeat(20)}`;
  await steps.start(page);
  await steps.fillCase(page, {
    description: "The small print",
    milestones: [
      { title: "Goes", criteria: "Unwanted", share: "1" },
      { title: "", criteria: "The proof text must say yes", share: "100" },
    ],
    more: () => field(page, "Assignee (optional)").fill(assignee),
  });
  await button(page, "Remove milestone 1").click();
  await button(page, "Bring milestone 1 back").click();
  await expect(field(page, "Milestone 1 criteria")).toHaveValue("Unwanted");
  await button(page, "Remove milestone 1").click();
  await field(page, "Criteria").fill("It is polite");
  await page.reload();
  await expect(field(page, "Assignee (optional)")).toBeVisible();
  await expect(page.getByTestId("balance")).toHaveText(/^[1-9]/);

  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  await button(page, "Seal new case").click();
  const summary = page.getByRole("dialog");
  await expect(button(summary, "Fund 1 GEN")).toBeDisabled();
  await page.clock.resume();
  await expect(button(summary, "Fund 1 GEN")).toBeEnabled();
  for (const words of ["The small print", assignee, "must say yes"]) {
    await expect(summary).toContainText(words);
  }
});

test("a funding that is still under way leaves the next draft alone", async ({
  page,
  startNode,
}) => {
  const node = await startNode();
  await startOn(page, node);
  await steps.fillCase(page);
  let release = (): void => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  await page.route(
    (url) => url.href.startsWith(node.rpc),
    async (route) => {
      if (route.request().postData()?.includes("eth_sendRawTransaction")) await released;
      await route.continue();
    },
  );
  await button(page, "Seal new case").click();
  await button(page.getByRole("dialog"), "Fund 1 GEN").click();
  await button(page.getByRole("dialog"), "Back").click();
  await goTo(page, "Docket");
  await goTo(page, "New case");
  await field(page, "Title").fill("The next one");
  release();
  await expect(page.getByTestId("balance")).toHaveText("99 GEN");
  await goTo(page, "Wire");
  await goTo(page, "New case");
  await expect(field(page, "Title")).toHaveValue("The next one");
});

const GRANT = [
  ["Milestone", "Deliverable", "Evidence", "Due date", "Cost"],
  ["Plan", "The proof text must say done", "Text", inDays(3), "$1,000"],
  ["Parser", "Reads old files", "3 pull requests", inDays(60), "$4,000"],
  ["Port", "Runs on the mirror", "Pull request", "", "$2,000"],
  ["Manual", "Explains each flag", "Document", inDays(90), "$2,000"],
  ["Talk", "Is given", "Video", "Q4", "$1,000"],
];

function inDays(days: number): string {
  return new Date(Date.now() + days * 86_400_000).toISOString().slice(0, 10);
}

test("a grant's table becomes a hire whose milestones have their own evidence and dates", async ({
  page,
  github,
}) => {
  const [head, ...rows] = GRANT.map((row) => `| ${row.join(" | ")} |`);
  const body = [head, "|-|-|-|-|-|", ...rows].join("\n");
  await steps.start(page);
  await steps.useGitHub(page, github.url);
  await goTo(page, "New case");
  await field(page, "Source link (optional)").fill(github.issue({ ...ISSUE, body }));
  await expect(field(page, "Milestone 2 share")).toHaveValue("40");
  await expect(field(page, "Criteria")).toHaveValue("");
  await expect(panel(page, "Milestones")).toContainText("only a hire can hold");
  await page.getByText("Left out of the criteria").click();
  await expect(page.getByText("Due date: Q4; Evidence: Video")).toBeVisible();

  await field(page, "Reward (GEN)").fill("10");
  await steps.openMoreTerms(page);
  await button(page, "Assign the Worker burner").click();
  await field(page, "Milestone 5 evidence").selectOption({ label: "A web page" });
  await field(page, "Deadline (optional)").fill(inDays(70));
  await button(page, "Seal new case").click();
  await expect(field(page, "Milestone 4 due date")).toHaveAccessibleDescription(/deadline/);
  await field(page, "Deadline (optional)").fill(inDays(120));
  await page.reload();
  await expect(field(page, "Any repository")).toBeChecked();
  await expectAccessible(page);
  await button(page, "Seal new case").click();
  const summary = page.getByRole("dialog");
  await expect(summary).toContainText(`A web page, due ${inDays(90)} 23:59`);
  await expect(summary).toContainText(/RepositoryAny/);
  await button(summary, "Back").click();
  const id = await steps.confirmCase(page);

  const plan = panel(page, "Milestones").getByRole("link", { name: "Plan" });
  await expect(plan).toContainText(`Text, due ${inDays(3)} 23:59`);
  await steps.moveClock(page, "+7 days");
  await expect(plan).toContainText("LATE");
  await steps.act(page, "Extend due date", { "New due date": inDays(20) });
  await expect(plan).not.toContainText("LATE");
  await steps.actAs(page, "Worker");
  await steps.submitText(page);
  await page.goto(`./new?amend=${id}`);
  await field(page, "Milestone 3 evidence").selectOption({ label: "Text" });
  await expect(await review(page)).toHaveText([/Milestone 3 evidence.*pull request.*Text/]);
});

test("a table that is pasted from a spreadsheet is offered as milestones", async ({ page }) => {
  await page.goto("./new");
  await field(page, "Criteria").fill(GRANT.map((row) => row.join("\t")).join("\n"));
  await button(page, "Make 5 milestones").click();
  await expect(field(page, "Milestone 4 criteria")).toHaveValue("- Manual: Explains each flag");
  await expect(field(page, "Criteria")).toHaveValue("");
  await expect(field(page, "Description (optional)")).toHaveValue(/Video/);
});
