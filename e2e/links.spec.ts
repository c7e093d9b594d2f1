// Links from the address bar, the page and the clipboard bring others to the same contract.

import { openCases } from "./cases.ts";
import { arriveAt, rows, statusLine } from "./frame.ts";
import { expect, expectAccessible, expectFits, test } from "./harness/index.ts";
import { button, field, goTo } from "./steps.ts";

test("every link on a chosen network leads a stranger to the same case", async ({
  page,
  browser,
  context,
  startNode,
}) => {
  const node = await startNode();
  await openCases(node, ["Only on this node"]);
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.setViewportSize({ width: 390, height: 844 });
  await arriveAt(page, node);
  // The network now comes from Settings.
  await page.goto("./");
  await field(page, "Search cases").fill("only");
  await expect(page).toHaveURL(new RegExp(`\\?q=only&rpc=[^&]+&contract=${node.contract}$`));
  await goTo(page, "Settings");
  await goTo(page, "Docket");
  const ofRow = await rows(page).evaluate((link: HTMLAnchorElement) => link.href);
  await rows(page).click();
  await expect(page).toHaveURL(ofRow);
  await button(page, "copy link").click();
  await expect(statusLine(page)).toContainText("Link copied");
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(ofRow);
  await expectFits(page);
  await expectAccessible(page);

  await using stranger = await browser.newContext();
  const theirs = await stranger.newPage();
  await theirs.goto(ofRow);
  await expect(theirs.getByRole("heading", { level: 1 })).toHaveText("Only on this node");
});

test("a link with a malformed contract shows no other contract's case", async ({ page }) => {
  await page.goto("./case/1?network=studionet&contract=0x12");
  await expect(page.getByRole("alert")).toContainText("This link was not followed");
  await expect(statusLine(page)).toContainText("live");
  await expect(page).toHaveTitle(/^No such page/);
  await page.getByRole("link", { name: "Back to the docket" }).click();
  await rows(page).last().click();
  await expect(page.getByTestId("status")).toBeVisible();
});

test("links, Back and Forward change the screen without loading the page again", async ({
  page,
}) => {
  await page.goto("./?sort=oldest");
  await page.evaluate(() => Object.assign(window, { isSamePage: true }));
  const first = page.locator("[data-row]").first();
  await expect(first).toContainText("#1");
  await first.click();
  await expect(page).toHaveURL(/\/case\/1$/);
  // A second press on a link is no further step for Back to undo.
  await goTo(page, "Wire");
  await goTo(page, "Wire");
  await page.goBack();
  await expect(page.getByTestId("status")).toBeVisible();
  await page.goBack();
  await expect(page.getByLabel("Sort by")).toHaveValue("oldest");
  await page.goForward();
  await expect(page.getByTestId("status")).toBeVisible();
  expect(await page.evaluate(() => "isSamePage" in window)).toBe(true);
});
