// A graded grant from its table to its last payment, with work of every kind.

import type { Locator, Page } from "@playwright/test";
import { startOn } from "./frame.ts";
import { expect, expectAccessible, expectFits, test } from "./harness/index.ts";
import * as steps from "./steps.ts";
import { act, actAs, button, field, openAction, panel } from "./steps.ts";

const REPO = "octo/parser";

function inDays(days: number): string {
  return new Date(Date.now() + days * 86_400_000).toISOString().slice(0, 10);
}

function adding(code: string): { filename: string; patch: string }[] {
  return [{ filename: `src/${code.replace("()", "")}.rs`, patch: `@@ -0,0 +1 @@\n+${code}` }];
}

const TABLE = [
  "| Milestone | Deliverable | Evidence | Due | Cost |",
  "|-|-|-|-|-|",
  '| Design | The page must mention "threat model" | Document | | $1,000 |',
  "| Parser | The diff adds `lex()`, `parse()` and `check()` | 3 pull requests | | $4,000 |",
  "| Mirror | The diff adds `sync()` | Pull request | | $3,000 |",
  `| Release | The diff adds \`ship()\` | Pull request | ${inDays(3)} | $2,000 |`,
].join("\n");

function milestone(page: Page, name: string): Locator {
  return panel(page, "Milestones").getByRole("link", { name });
}

async function turnTo(page: Page, name: string, actor: steps.Actor): Promise<void> {
  await actAs(page, actor);
  await milestone(page, name).click();
  await expect(milestone(page, name)).toHaveAttribute("aria-current", /./);
}

async function judgeAndPay(page: Page, name: string): Promise<void> {
  await steps.judge(page);
  await actAs(page, "Creator");
  await steps.finalize(page);
  await expect(milestone(page, name)).toContainText("PAID");
}

test("a grant of five milestones is delivered as a document, pull requests and late work", async ({
  page,
  context,
  github,
  codeberg,
  startNode,
}) => {
  test.slow();
  await Promise.all([github.standIn(context), codeberg.standIn(context)]);
  await startOn(page, await startNode());
  await actAs(page, "Worker");
  const before = await steps.balance(page);
  await actAs(page, "Creator");
  await steps.goTo(page, "New case");
  const source = github.issue({ repo: "octo/grants", number: 1, title: "A parser", body: TABLE });
  await field(page, "Source link (optional)").fill(source);
  await expect(field(page, "Milestone 2 share")).toHaveValue("40");
  await field(page, "Reward (GEN)").fill("10");
  await steps.openMoreTerms(page);
  await button(page, "Assign the Worker burner").click();
  await field(page, "Grading").selectOption({ index: 1 });
  const id = await steps.confirmCase(page);

  const design = `https://github.com/${REPO}/blob/v1/design.md`;
  github.on(`/raw/${REPO}/v1/design.md`, { body: "Our threat model is a stranger." });
  await turnTo(page, "Design", "Worker");
  const pdf = await steps.tryAction(page, "Submit proof", { "Page link": `${design}.pdf` });
  await expect(field(pdf, "Page link")).toHaveAccessibleDescription(/design.md.pdf is a PDF/);
  await act(page, "Submit proof", { "Page link": design });
  await judgeAndPay(page, "Design");

  const pulls = ["lex()", "parse()", "check()"].map((code, at) =>
    github.pull({ repo: REPO, number: at + 1, title: `Add ${code}`, files: adding(code) }),
  );
  const listed = (links: string[]): string => links.map((link) => `- ${link}`).join("\n");
  await turnTo(page, "Parser", "Worker");
  const form = await openAction(page, "Submit proof");
  const seen = page.getByRole("group", { name: "What the judge sees" });
  await field(form, "Pull request link").fill(listed([...pulls, `${pulls[0]}9`]));
  await button(form, "Check before submitting").click();
  await expect(seen.getByRole("status")).toContainText(/fail.*\/pull\/19.*no public pull request/i);
  await field(form, "Pull request link").fill(listed([...pulls, design]));
  await button(form, "Check before submitting").click();
  await expect(seen.locator(".parts > li")).toHaveText([
    /\+lex/,
    /\+parse/,
    /\+check/,
    /Validators fetch/,
  ]);
  await expect(seen.getByRole("status")).not.toContainText(/fail|wait/i);
  await expectAccessible(page);
  await act(page, "Submit proof");
  await steps.judge(page);

  await actAs(page, "Juror 1");
  await page.setViewportSize({ width: 390, height: 900 });
  const parts = page.getByRole("list", { name: "Parts of the work" }).locator("> li");
  await expect(parts).toHaveText([/Add lex/, /Add parse/, /Add check/, /Our threat model/]);
  await button(page, "Read the evidence as judged").click();
  await expect(seen).toContainText("This is exactly the evidence that was judged.");
  await expectFits(page);
  await expectAccessible(page);
  await actAs(page, "Creator");
  await steps.finalize(page);

  const mirror = codeberg.pull({ repo: REPO, number: 1, title: "Sync", files: adding("sync()") });
  await turnTo(page, "Mirror", "Worker");
  await act(page, "Submit proof", { "Pull request link": mirror });
  await judgeAndPay(page, "Mirror");

  await steps.moveClock(page, "+7 days");
  await expect(milestone(page, "Release")).toContainText("LATE");
  await turnTo(page, "Release", "Creator");
  await act(page, "Extend due date", { "New due date": inDays(20) });
  await act(page, "Add funds", { "Amount (GEN)": "2" });
  await page.goto(`./new?amend=${id}`);
  await field(page, "Shares are in").selectOption({ label: "GEN" });
  await button(page, "Add a milestone").click();
  await field(page, "Milestone 5 title").fill("Talk");
  await field(page, "Milestone 5 criteria").fill("The proof text must say done");
  await field(page, "Milestone 5 evidence").selectOption({ label: "Text" });
  for (const [at, share] of ["1", "4", "3", "2", "2"].entries()) {
    await field(page, `Milestone ${at + 1} share`).fill(share);
  }
  await button(page, "Review the changes").click();
  await button(page, "Propose these terms").click();
  await expect(panel(page, "Proposed terms")).toContainText("Talk");
  await actAs(page, "Worker");
  await button(await openAction(page, "Review new terms"), "Agree to these terms").click();
  await steps.settled(page);

  const release = github.pull({ repo: REPO, number: 4, title: "Ship", files: adding("ship()") });
  await turnTo(page, "Release", "Worker");
  await act(page, "Submit proof", { "Pull request link": release });
  await judgeAndPay(page, "Release");
  await turnTo(page, "Talk", "Worker");
  await steps.submitText(page);
  await judgeAndPay(page, "Talk");

  await steps.expectStatus(page, "PAID");
  await actAs(page, "Worker");
  await expect.poll(() => steps.balance(page)).toBe(before + steps.wei("12"));
});
