// A repository's page.

import { approve, fundIssue, REPO, settle } from "./bounties.ts";
import { arriveAt } from "./frame.ts";
import { expect, expectAccessible, expectFits, test } from "./harness/index.ts";
import { button, panel } from "./steps.ts";

const STRANGER = `0x${"5e".repeat(20)}`;

for (const hosting of ["vercel", "pages"] as const) {
  test.describe(`on ${hosting}`, () => {
    test.use({ hosting, viewport: { width: 390, height: 844 } });

    test("a repository's page has its bounties and contributors, and no borrowed name counts", async ({
      page,
      context,
      github,
      startNode,
    }) => {
      await github.standIn(context);
      const node = await startNode();
      await approve(node, github, await fundIssue(node, github), "ada");
      await settle(node, 1);
      await fundIssue(node, github);
      await fundIssue(node, github, { title: "<b>Bait</b>", branch: "never" }, STRANGER);
      await fundIssue(node, github, { repository_id: 666, branch: "main" }, STRANGER);
      await arriveAt(page, node);
      await page.goto("./case/2");
      await page.getByRole("link", { name: REPO, exact: true }).first().click();
      await expect(page).toHaveTitle(/^octo\/widgets\.js/);
      await page.reload();

      const totals = page.getByTestId("repository-totals");
      await expect(totals).toHaveText("On offer4 GENPaid for merged work2 GEN");
      await expect(page.getByText("Left out: 1 case with this name")).toBeVisible();
      const open = panel(page, "Open bounties").getByRole("listitem");
      await expect(open).toHaveText([
        /#3 <b>Bait<\/b>.*for the branch “never”/,
        /#2 Stop rattle 2/,
      ]);
      await expect(panel(page, "Contributors")).toContainText("ada2 GEN1 merged pull request");
      await expectAccessible(page);
      await expectFits(page);

      await panel(page, "Funders").getByRole("link", { name: "2 cases" }).click();
      await expect(open).toHaveText([/#2/]);
      await page.keyboard.press("j");
      await page.keyboard.press("Enter");
      await expect(page).toHaveURL(/case\/2\?/);

      await page.goto("./?repo=Octo/Empty");
      await page.getByRole("link", { name: "The page of octo/empty" }).click();
      await expect(page.getByText("GitHub has no public repository")).toBeVisible();
      await expect(page.getByText("No case holds or has paid anything")).toBeVisible();
      await expectAccessible(page);
      await page.goto(`./repo/${REPO}?funder=0x12`);
      await expect(page.getByRole("main").getByRole("alert")).toContainText(/address/i);
      await node.stop();
      await page.goto(`./repo/${REPO}`);
      await expect(button(page.getByRole("main"), "Try again")).toBeVisible();
    });
  });
}
