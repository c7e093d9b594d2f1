// The Account screen: the ledger, the leaderboard, and linking a GitHub account.

import type { Locator, Page } from "@playwright/test";
import { FUNDER } from "./cases.ts";
import { arriveAt, rows, startOn } from "./frame.ts";
import { GEN, write } from "./harness/escrow.ts";
import { type ChainNode, expect, expectAccessible, type GitHub, test } from "./harness/index.ts";
import * as steps from "./steps.ts";
import { button, field, goTo, panel } from "./steps.ts";

const [WORKER, TIPPER, OTHER_TIPPER] = ["a1", "a2", "a3"].map((byte) => `0x${byte.repeat(20)}`);
const TEXT = { criteria: "The proof text must say done", evidence: "TEXT_SUBMISSION" };
const REPO = "octo/widgets";
const DAY = 86_400;

function net(page: Page): Locator {
  return panel(page, "Ledger").getByRole("row", { name: /^Net/ }).getByRole("cell");
}

/** Case 1 is a bounty of 2 GEN, paid for a pull request by `ada`, who has given no address. */
async function holdPay(node: ChainNode, github: GitHub): Promise<void> {
  const terms = { title: "Fix it", criteria: "The diff touches src/lib.rs", repository: REPO };
  await write(node, FUNDER, "open_case", [terms], 2n * GEN);
  const files = [{ filename: "src/lib.rs", patch: "@@ -1 +1 @@\n-old\n+new" }];
  const pull = github.pull({ repo: REPO, number: 8, title: "Fix it", author: "ada", files });
  github.merge(pull, { at: Math.ceil(Date.now() / 1000) + 5 });
  await write(node, FUNDER, "submit_proof", [1, pull, ""]);
  await write(node, FUNDER, "evaluate_task", [1]);
  await node.call("sandbox_advanceTime", 2 * DAY);
  await write(node, FUNDER, "finalize_task", [1]);
}

test("a lost stake and each of two tips are in the ledger of a browser that sent none of them", async ({
  page,
  startNode,
}) => {
  const node = await startNode();
  await write(
    node,
    FUNDER,
    "open_case",
    [{ ...TEXT, title: "=Left", stake_percent: 10 }],
    10n * GEN,
  );
  await write(node, WORKER, "claim_task", [1], GEN);
  await node.call("sandbox_advanceTime", 8 * DAY);
  await write(node, FUNDER, "release_expired_claim", [1]);
  await write(node, FUNDER, "open_case", [{ ...TEXT, title: "Done" }], 4n * GEN);
  await write(node, WORKER, "submit_proof", [2, "", "done"]);
  await write(node, WORKER, "evaluate_task", [2]);
  await write(node, FUNDER, "finalize_task", [2]);
  await write(node, TIPPER, "tip_worker", [2], GEN / 2n);
  await write(node, OTHER_TIPPER, "tip_worker", [2], (3n * GEN) / 10n);
  await arriveAt(page, node);

  await page.goto(`./account/${WORKER}`);
  await expect(net(page)).toHaveText(/^\+?3\.8 GEN$/);
  await expect(panel(page, "Ledger").getByRole("row", { name: /Tips/ })).toContainText("0.8 GEN");
  await expect(panel(page, "Ledger").getByRole("img")).toBeVisible();
  await expect(panel(page, "Leaderboard")).toContainText("1 completed · 1 payer · 0 repositories");
  await expectAccessible(page);
  expect(await steps.downloadedBy(page, "Export as CSV")).toContain("'=Left");

  await page.goto(`./account/${TIPPER}`);
  await expect(net(page)).toHaveText("-0.5 GEN");
  await expect(rows(page)).toHaveText([/Done/]);
});

test("the totals and the export follow the days and the repository", async ({
  page,
  github,
  startNode,
}) => {
  const node = await startNode();
  await holdPay(node, github);
  await write(node, FUNDER, "open_case", [{ ...TEXT, title: "Two days later" }], 5n * GEN);
  await arriveAt(page, node);
  await page.goto(`./account/${FUNDER}`);
  await expect(net(page)).toHaveText("-7 GEN");

  const repository = field(page, "Repository");
  await repository.fill("octo");
  await expect(repository).toHaveAttribute("aria-invalid", "true");
  await expect(button(page, "Export as CSV")).toBeDisabled();
  await repository.fill("https://github.com/Octo/Widgets/");
  await expect(net(page)).toHaveText("-2 GEN");
  const csv = await steps.downloadedBy(page, "Export as CSV");
  expect(csv).toContain(`https://github.com/${REPO}/pull/8`);
  expect(csv).not.toContain("Two days later");

  await repository.fill("");
  const inDays = (days: number): string =>
    new Date(Date.now() + days * DAY * 1000).toISOString().slice(0, 10);
  await field(page, "From (UTC)").fill(inDays(1));
  await expect(net(page)).toHaveText("-5 GEN");
  await field(page, "To (UTC)").fill(inDays(-1));
  await expect(field(page, "To (UTC)")).toHaveAccessibleDescription(/before the first day/);
  await field(page, "From (UTC)").fill("");
  await expect(page.getByText("No movement matches.")).toBeVisible();
});

test("an author links their account to a burner on the Account screen, and is paid", async ({
  page,
  context,
  github,
  startNode,
}) => {
  const node = await startNode();
  await github.standIn(context);
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await holdPay(node, github);
  await startOn(page, node);
  const worker = await steps.addressOf(page, "Worker");
  await page.goto("./account?link=ada");
  const standing = page.getByTestId("standing");
  await expect(standing).toContainText("2 GEN");
  await expect(standing.getByRole("link")).toHaveText("Case #1, entry 1");
  await expect(panel(page, "GitHub account")).toBeInViewport();
  await expectAccessible(page);

  await button(page, "Copy the text").click();
  const text = await page.evaluate(() => navigator.clipboard.readText());
  expect(text).toContain(worker);
  const send = async (link: string): Promise<void> => {
    await field(page, "Link to the gist").fill(link);
    await button(page, "Link the account").click();
  };
  const refusal = page.getByRole("form", { name: "Link the account" }).getByRole("alert");
  await send("https://github.com/ada");
  await expect(refusal).toContainText(/gist/);
  await send(github.gist({ owner: "ada", text, secret: true }));
  await expect(refusal).toContainText(/public/);
  await send(github.gist({ owner: "mallory", text }));
  await expect(refusal).not.toContainText(/public/);
  await expect(standing).toContainText("2 GEN");

  await send(` ${github.gist({ owner: "ada", text })}#file-gistfile1-txt `);
  await expect(standing).toContainText(worker);
  await expect(standing.getByRole("link")).toHaveCount(0);
  await expect(page.getByTestId("balance")).toHaveText("102 GEN");
  await expect(net(page)).toHaveText(/^\+?2 GEN$/);
});

test("a login is read as it is pasted, and linking goes on while GitHub does not answer", async ({
  page,
  github,
}) => {
  await steps.start(page);
  await steps.useGitHub(page, github.url);
  await goTo(page, "Account");
  const login = field(page, "GitHub login");
  const lookUp = async (text: string): Promise<void> => {
    await login.fill(text);
    await login.press("Enter");
  };
  await lookUp("nobody");
  await expect(login).toHaveAttribute("aria-invalid", "true");
  await expect(page.getByTestId("gist-text")).toBeHidden();

  github.user("ada");
  await lookUp(" https://github.com/Ada/ ");
  await expect(page.getByTestId("gist-text")).toContainText("GitHub user ada at");

  github.on("/users/grace", { status: 403, body: { message: "API rate limit exceeded" } });
  await lookUp("@grace");
  await expect(page.getByText("cannot be shown")).toBeVisible();
  await expect(page.getByTestId("gist-text")).toContainText("GitHub user grace at");
});
