import type { Page } from "@playwright/test";
import { startOn } from "./frame.ts";
import { expect, expectAccessible, type GitHub, test } from "./harness/index.ts";
import {
  act,
  actAs,
  balance,
  button,
  type CaseFields,
  confirmCase,
  expectGain,
  expectStatus,
  field,
  finalize,
  goTo,
  judge,
  panel,
  sealCase,
  start,
  submitText,
  tryAction,
  useGitHub,
  useModel,
} from "./steps.ts";

const ADDS_ASSETS = '- The diff touches github3/repos/release.py\n- The diff adds "self.assets"';
const PATCH = "@@ -1,2 +1,2 @@\n fn main() {\n-    old();\n+    retry();";

function approval(payout: 0 | 100 = 100): object {
  return {
    findings: [{ criterion: 1, met: payout ? "MET" : "NOT_MET" }],
    decision: payout ? "APPROVE" : "REJECT",
    payout_percent: payout,
    score: payout ? 95 : 5,
    reason: "The model has read it.",
  };
}

function onAnyPull(page: Page, criteria: string): CaseFields {
  return {
    criteria,
    evidence: "A pull request",
    more: () => field(page, "Prove authorship").uncheck(),
  };
}

async function startWith(page: Page, github: GitHub): Promise<void> {
  await start(page);
  await useGitHub(page, github.url);
}

async function submitPull(page: Page, link: string): Promise<void> {
  await actAs(page, "Worker");
  await act(page, "Submit proof", { "Pull request link": link });
}

test("a real pull request is paid when its diff meets the criteria, and only then", async ({
  page,
  github,
}) => {
  const link = github.recordedPull("pull-small", "pull-files-small");
  await startWith(page, github);
  await sealCase(page, onAnyPull(page, "The diff touches docs/releases.rst"));
  await submitPull(page, link);
  const before = await balance(page);
  await judge(page, "REJECT");
  await act(page, "Finalize rejection");
  await expectStatus(page, "OPEN");

  await actAs(page, "Creator");
  await sealCase(page, onAnyPull(page, ADDS_ASSETS));
  await submitPull(page, `${link.replace("https://", "WWW.")}/files#diff-1`);
  await expect(panel(page, "Evidence")).toContainText("560c191");
  await judge(page);
  await expect(panel(page, "Verdict")).toContainText("github3/repos/release.py");
  await actAs(page, "Creator");
  await finalize(page);
  await expectGain(page, "Worker", before, "1");
});

test("with a model as the judge, every validator reads the diff and malformed answers change nothing", async ({
  page,
  github,
  model,
}) => {
  const link = github.recordedPull("pull-small", "pull-files-small");
  await startWith(page, github);
  await useModel(page, model.endpoint, model.name);
  await sealCase(page, onAnyPull(page, "A release lists its assets"));
  await submitPull(page, link);
  const before = await balance(page);

  model.answer(() => "Out of 100, I give it 5");
  await button(page, "Run AI jury").click();
  await expect(panel(page, "Next step").getByRole("alert")).toContainText("malformed");
  await expectStatus(page, "SUBMITTED");

  model.prompts.length = 0;
  model.answer(() => approval());
  await judge(page);
  expect(
    model.prompts.filter((prompt) => prompt.includes("+········self.assets = [")).length,
  ).toBeGreaterThanOrEqual(5);
  await expect(panel(page, "Verdict")).toContainText("AI validators");
  await actAs(page, "Creator");
  await finalize(page);
  await expectGain(page, "Worker", before, "1");
});

test("unmerged work is shown to the model with the code around it, once none is hidden", async ({
  page,
  github,
  model,
}) => {
  const content = "fn main() {\n    retry();\n}\n\nfn retry() {}\n";
  const fix = { filename: "src/main.rs", patch: PATCH, content };
  const post = { repo: "octo/app", title: "Retry" };
  await startWith(page, github);
  await useModel(page, model.endpoint, model.name);
  model.answer(() => approval());

  await sealCase(page, onAnyPull(page, "It retries"));
  await submitPull(page, github.pull({ ...post, number: 1, files: [fix, { filename: "a.so" }] }));
  await button(page, "Run AI jury").click();
  await expect(panel(page, "Next step").getByRole("alert")).toContainText("cannot read all");
  expect(model.prompts).toEqual([]);

  await actAs(page, "Creator");
  await sealCase(page, onAnyPull(page, "It tries again"));
  await submitPull(page, github.pull({ ...post, number: 2, files: [fix] }));
  await judge(page);
  expect(model.prompts[0]).toContain("| ····retry();\n| }\n|\n| fn retry() {}");
});

test("a leader that lies or talks nonsense changes nothing", async ({ page, model, startNode }) => {
  model.answer(() => approval(0));
  const node = await startNode("--model-url", model.endpoint, "--model", model.name);
  await startOn(page, node);
  await sealCase(page);
  await actAs(page, "Worker");
  await submitText(page, "junk");
  for (const answer of [JSON.stringify(approval()), "{not json"]) {
    await node.call("sandbox_setLeader", { answer, rounds: 100 });
    await button(page, "Run AI jury").click();
    await expect(panel(page, "Next step").getByRole("alert")).toBeVisible();
    await page.reload();
    await expectStatus(page, "SUBMITTED");
  }
  await node.call("sandbox_setLeader", null);
  await judge(page, "REJECT");
});

test("an issue fills the form, and its case takes only pull requests in that repository", async ({
  page,
  github,
}) => {
  const body = [
    "It **fails** at once. ![shot](https://example.com/x.png) [run](javascript:alert(1))",
    "<script>alert(1)</script> See https://example.com/log.",
    "- [ ] The diff touches src/net.rs <!-- or says hello -->",
    "## Seen on\n- [ ] Tablet",
  ].join("\n\n");
  const issue = github.issue({ repo: "octo/app", number: 3, title: "Retry on failure", body });
  const pull = {
    repo: "octo/app",
    number: 4,
    title: "Retry",
    files: [{ filename: "src/net.rs", patch: PATCH }],
  };
  const link = github.pull(pull);
  await startWith(page, github);
  await goTo(page, "New case");
  await field(page, "Title").fill("My own title");
  await field(page, "Source link (optional)").fill(issue);
  await expect(field(page, "Criteria")).toHaveValue("- The diff touches src/net.rs");
  await page.getByText("Left out of the criteria (1)").click();
  await expect(page.getByText(`A form's answers ("Seen on"): Tablet`)).toBeVisible();
  await expect(field(page, "Title")).toHaveValue("My own title");
  await button(page, "Use the issue's text").click();
  await expect(field(page, "Title")).toHaveValue("Retry on failure");

  await page.getByText("Preview the description").click();
  const preview = page.locator(".markdown");
  await expect(preview.locator("strong")).toHaveText("fails");
  await expect(preview).toContainText("<script>alert(1)</script>");
  await expect(preview.getByRole("link")).toHaveText(["[image: shot]", "https://example.com/log"]);
  await expect(preview.locator("img, script")).toHaveCount(0);
  await expectAccessible(page);
  await field(page, "Reward (GEN)").fill("2");
  await confirmCase(page);

  await actAs(page, "Worker");
  await expect(panel(page, "Terms")).toContainText(
    /Repositoryocto\/app.*Branchmain.*window1d; 14d/,
  );
  const box = field(page, "Pull request link");
  await tryAction(page, "Submit proof", {
    "Pull request link": "https://bitbucket.org/octo/app/pull/4",
  });
  await expect(box).toHaveAccessibleDescription(/Only links on github.com/);
  const foreign = github.pull({ ...pull, repo: "octo/other" });
  const form = await tryAction(page, "Submit proof", { "Pull request link": foreign });
  await expect(form.getByRole("alert")).toContainText("the case's repository");
  await expect(box).toHaveValue(foreign);
  await expectStatus(page, "OPEN");

  const report = page.getByRole("group", { name: "What the judge sees" });
  await box.fill("#4");
  await button(page, "Check before submitting").click();
  await expect(report).toContainText("wait It is merged");
  await expect(report).toContainText("+    retry();");
  await expectAccessible(page);
  github.merge(link);
  await button(page, "Check before submitting").click();
  await expect(report).toContainText("pass It is merged");
  await act(page, "Submit proof");
  await judge(page);
});

test("a check shows what only the contract knows, and never one link's result under another", async ({
  page,
  github,
}) => {
  const pull = (number: number, body: string): string => {
    const files = [{ filename: "src/net.rs", patch: `@@ -0,0 +1 @@\n+change_${number}();` }];
    return github.pull({ repo: "octo/app", number, title: "Retry", body, files });
  };
  const fields = { criteria: "The diff touches src/net.rs", evidence: "A pull request" } as const;
  await startWith(page, github);
  await sealCase(page, fields);
  await actAs(page, "Worker");
  const line = await page.getByTestId("authorship").innerText();
  const [paid, unsigned, slow] = [pull(1, line), pull(2, ""), pull(3, line)];
  await submitPull(page, paid);
  await judge(page);
  await actAs(page, "Creator");
  await finalize(page);
  await sealCase(page, fields);
  await actAs(page, "Worker");

  const report = page.getByRole("group", { name: "What the judge sees" });
  const check = async (link: string): Promise<void> => {
    await field(page, "Pull request link").fill(link);
    await button(page, "Check before submitting").click();
  };
  await check(paid);
  await expect(report).toContainText(
    /pass Its description names the worker.*fail The case takes it/,
  );

  let release = (): void => {};
  const held = new Promise<void>((resolve) => {
    release = resolve;
  });
  await page.route("**/repos/octo/app/pulls/3", async (route) => {
    await held;
    await route.fallback();
  });
  const asked = page.waitForRequest("**/repos/octo/app/pulls/3");
  await check(slow);
  await asked;
  await check(unsigned);
  await expect(report).toContainText("fail Its description names the worker");
  const read = page.waitForResponse(/\/compare\//);
  release();
  await read;
  await expectAccessible(page);
  await expect(report).toContainText("+change_2();");
});

test("jurors see the diff that was judged, and are told when the evidence has changed", async ({
  page,
  github,
}) => {
  const pull = {
    repo: "octo/app",
    number: 9,
    title: "Retry",
    files: [{ filename: "src/net.rs", patch: PATCH }],
  };
  const link = github.pull(pull);
  await startWith(page, github);
  await sealCase(page, onAnyPull(page, "The diff touches tests/net.rs"));
  await submitPull(page, link);
  await judge(page, "REJECT");
  await act(page, "Appeal", { Grounds: "I have added the test since." });
  const report = page.getByRole("group", { name: "What the judge sees" });
  await expect(report).toContainText("exactly the evidence that was judged");
  const compared = github.requests.findLast(({ url }) => url.pathname.includes("/compare/"));

  github.pull({ ...pull, files: [{ filename: "tests/net.rs", patch: "@@ -0,0 +1 @@\n+late();" }] });
  await actAs(page, "Juror 1");
  await goTo(page, "Jury");
  const hearing = page.getByRole("article").filter({ hasText: "I have added the test since." });
  await expect(hearing).toContainText("has changed since it was submitted");
  await expect(hearing).toContainText("+    retry();");
  await expect(hearing).not.toContainText("late();");
  await expectAccessible(page);

  github.on(compared?.url.pathname ?? "", {
    body: { files: [{ filename: "other.rs", status: "added", patch: PATCH }] },
  });
  await button(hearing, "Read the evidence as judged").click();
  await expect(hearing).toContainText("The evidence has changed since the verdict");
});

test("a link to the form names the issue, which can be read again, and is not funded twice unawares", async ({
  page,
  github,
}) => {
  const post = { repo: "octo/app", number: 3, title: "Retry", body: "- [ ] Retries" };
  const issue = github.issue(post);
  const form = `./new?issue=${encodeURIComponent(issue)}`;
  github.on("/repos/octo/app/issues/3", { status: 502 });
  await startWith(page, github);
  await page.goto(form);
  const again = button(page, "Read the issue again");
  await expect(again).toBeVisible();
  await page.reload();
  await expect(again).toBeVisible();
  github.issue(post);
  await again.click();
  await expect(field(page, "Title")).toHaveValue("Retry");
  await expect(field(page, "Criteria")).toHaveValue("- Retries");
  await field(page, "Reward (GEN)").fill("1");
  const id = await confirmCase(page);

  await actAs(page, "Worker");
  await page.goto(form);
  await expect(field(page, "Title")).toHaveValue("Retry");
  await field(page, "Reward (GEN)").fill("1");
  await button(page, "Seal new case").click();
  await expect(page.getByRole("dialog")).toContainText(`Case #${id} already funds this work.`);
  await expectAccessible(page);
  await page.getByRole("link", { name: `Case #${id}` }).click();
  await expect(button(page, "Add funds")).toBeVisible();
});
