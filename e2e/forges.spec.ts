// A merge bounty on GitLab, from its issue to its repository's page, on a phone.

import { rows, startOn } from "./frame.ts";
import { expect, expectAccessible, expectFits, test } from "./harness/index.ts";
import * as steps from "./steps.ts";
import { act, actAs, field, panel } from "./steps.ts";

const REPO = "acme/tools/widget";

test.use({ viewport: { width: 390, height: 844 } });

test("a GitLab issue is funded, and the author of its merged request is paid", async ({
  page,
  context,
  gitlab,
  startNode,
}) => {
  await gitlab.standIn(context);
  await startOn(page, await startNode());
  const worker = await steps.addressOf(page, "Worker");
  const before = await steps.balance(page);

  await actAs(page, "Creator");
  await steps.goTo(page, "New case");
  const body = "## Acceptance criteria\n\n- [ ] The diff adds `retry()`";
  const issue = gitlab.issue({ repo: REPO, number: 7, title: "Retry uploads", body });
  await field(page, "Source link (optional)").fill(`${issue}#note_1`);
  await expect(field(page, "Title")).toHaveValue("Retry uploads");
  await expect(field(page, "Criteria")).toHaveValue(/The diff adds `retry\(\)`/);
  await field(page, "Reward (GEN)").fill("5");
  await expectAccessible(page);
  await steps.confirmCase(page);

  const request = gitlab.pull({
    repo: REPO,
    number: 12,
    title: "Retry",
    body: `ProofWorks worker: ${worker}`,
    files: [{ filename: "src/upload.rs", patch: "@@ -0,0 +1 @@\n+retry()" }],
  });
  await actAs(page, "Worker");
  await act(page, "Submit proof", { "Pull request link": "!12" });
  gitlab.merge(request);
  await steps.judge(page);
  await actAs(page, "Creator");
  await steps.finalize(page);
  await steps.expectStatus(page, "PAID");
  await steps.expectGain(page, "Worker", before, "5");
  await expectFits(page);
  await expectAccessible(page);

  const repository = page.getByRole("link", { name: `gitlab.com/${REPO}`, exact: true });
  await repository.first().click();
  await expect(page).toHaveURL(new RegExp(`/repo/gitlab.com/${REPO}`));
  await page.reload();
  await expect(page.getByTestId("repository-totals")).toContainText("Paid for merged work5 GEN");
  await expect(panel(page, "Contributors")).toContainText("alice5 GEN1 merged pull request");
  await expectFits(page);
  await expectAccessible(page);

  await page.goto(`./?repo=${encodeURIComponent(issue)}`);
  await expect(rows(page)).toHaveText([/Retry uploads/]);
});
