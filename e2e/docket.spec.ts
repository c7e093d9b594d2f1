import type { Page } from "@playwright/test";
import type { CalldataEncodable } from "genlayer-js/types";
import { FUNDER, numbered, openCases } from "./cases.ts";
import { arriveAt, rows, SAMPLES } from "./frame.ts";
import { GEN, write } from "./harness/escrow.ts";
import { expect, expectAccessible, test } from "./harness/index.ts";
import * as steps from "./steps.ts";
import { button, field, goTo, panel } from "./steps.ts";

async function expectFit(page: Page): Promise<void> {
  const overflow = () =>
    document.documentElement.scrollWidth - document.documentElement.clientWidth;
  expect(await page.evaluate(overflow)).toBeLessThanOrEqual(0);
}

test("the frame paints before the app arrives, and says so if it never does", async ({ page }) => {
  let giveUp = (): void => {};
  const given = new Promise<void>((resolve) => {
    giveUp = resolve;
  });
  await page.route(/app_bg\.wasm$/, (route) => given.then(() => route.abort()));
  await page.goto("./", { waitUntil: "commit" });
  await expect(page.getByRole("img", { name: "ProofWorks" })).toBeVisible();
  await expect(page.getByText("Starting the terminal")).toBeVisible();
  giveUp();
  await expect(page.getByText("ProofWorks could not start")).toBeVisible();
});

for (const viewport of [
  { width: 1440, height: 900 },
  { width: 390, height: 844 },
]) {
  test(`at ${viewport.width} px the docket is on the first screen, and each theme is accessible`, async ({
    page,
  }) => {
    await page.setViewportSize(viewport);
    await page.goto("./");
    await expect(rows(page).nth(2)).toBeInViewport({ ratio: 1 });
    await steps.useBurners(page);
    await expect(rows(page).first()).toBeInViewport({ ratio: 1 });
    await steps.sealCase(page, { title: `<b>${"W".repeat(100)} שלום` });
    for (const isAmber of [false, true]) {
      await goTo(page, "Settings");
      await page.getByLabel("Amber phosphor").setChecked(isAmber);
      // Contrast cannot be measured through the scanlines.
      await page.getByLabel("Scanlines and glow").uncheck();
      for (const screen of ["Settings", "Wire", "Account", "New case", "Docket"]) {
        await goTo(page, screen);
        await expectFit(page);
        await expectAccessible(page);
      }
    }
    await page.reload();
    await expect(page.locator("html")).toHaveAttribute("data-theme", "amber");
    await expect(page.locator("body")).toHaveCSS("text-shadow", "none");
  });
}

test("search, filters, sort and page are in the URL", async ({ page, startNode }) => {
  const node = await startNode();
  await openCases(node, [...numbered(70), "100% & more + #tags"]);
  await arriveAt(page, node);
  await expect(page.getByText("71 cases")).toBeVisible();
  await expect(rows(page)).toHaveCount(30);

  await field(page, "Search cases").pressSequentially("ODD task");
  await field(page, "Sort by").selectOption("Oldest");
  await field(page, "At least (GEN)").fill("2,5");
  await button(page, "Next").click();
  const secondPage = [/task 63/, /task 65/, /task 67/, /task 69/];
  await expect(rows(page)).toHaveText(secondPage);
  await page.reload();
  await expect(rows(page)).toHaveText(secondPage);
  await page.goBack();
  await expect(rows(page).first()).toContainText("Odd task 3");

  await field(page, "Search cases").fill("100% & more + #t");
  await expect(rows(page)).toHaveCount(1);
  await expect(page).toHaveURL(/q=100/);
  await page.reload();
  await expect(field(page, "Search cases")).toHaveValue("100% & more + #t");
  await field(page, "Status").selectOption("Ended");
  await button(page, "Clear search and filters").click();
  await expect(rows(page)).toHaveCount(30);
});

test("fast typing changes the URL once, and Back returns to what was typed", async ({ page }) => {
  await page.clock.install();
  await page.goto("./");
  await expect(rows(page).first()).toBeVisible();
  await page.clock.pauseAt(Date.now() + 60_000);
  const visited: string[] = [];
  page.on("framenavigated", (frame) => visited.push(new URL(frame.url()).search));
  await field(page, "Search cases").pressSequentially("  #2");
  await expect(rows(page)).toHaveCount(1);
  await rows(page).click();
  await expect(page).toHaveURL(/case\/2$/);
  await page.clock.resume();
  await expect(page.getByTestId("status")).toBeVisible();
  expect(visited).toEqual(["?q=++%232", ""]);
  await page.goBack();
  await expect(field(page, "Search cases")).toHaveValue("  #2");

  await field(page, "Search cases").fill("never saved");
  await page.goForward();
  await expect(page.getByTestId("status")).toBeVisible();
  await expect(page).toHaveURL(/case\/2$/);
});

test("the keyboard reaches cases, screens, accounts and commands", async ({ page }) => {
  await steps.start(page);
  const press = async (...keys: string[]): Promise<void> => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await press("j", "j", "j", "k", "Enter");
  await expect(page).toHaveURL(`./case/${SAMPLES - 1}`);
  await press("/");
  await expect(field(page, "Search cases")).toBeFocused();
  await page.keyboard.type("#2");
  await expect(rows(page)).toHaveCount(1);
  await press("Enter", "Enter");
  await expect(page).toHaveURL(/case\/2$/);

  await press("a", "5");
  await expect(button(page, "Worker")).toHaveAttribute("aria-pressed", "true");
  await expect(page).toHaveTitle("Wire · ProofWorks");
  await press("?");
  await expect(page.getByRole("dialog", { name: "Keys" })).toBeVisible();
  await expectAccessible(page);
  await press("Escape", "Control+k");
  await page.getByRole("combobox", { name: "Command" }).fill("act juror");
  await expectAccessible(page);
  await press("ArrowDown", "Enter");
  await expect(button(page, "Juror 2")).toHaveAttribute("aria-pressed", "true");

  await press("6");
  await page.getByLabel("Single-key shortcuts").uncheck();
  await press("1", "Control+k");
  await expect(page.getByRole("dialog", { name: "Commands" })).toBeVisible();
  await expect(page).toHaveURL(/settings$/);
});

test("the focus stays with its case as others arrive, and comes back from a case or a page", async ({
  page,
  startNode,
}) => {
  const node = await startNode();
  await openCases(node, numbered(31));
  await page.clock.install();
  await arriveAt(page, node);
  const focused = rows(page).and(page.locator(":focus"));
  await rows(page).nth(1).focus();
  await openCases(node, ["A newcomer"]);
  await page.clock.fastForward("02:00");
  await expect(rows(page).first()).toContainText("A newcomer");
  await expect(focused).toContainText("task 30");

  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Even task 30");
  await page.goBack();
  await expect(focused).toContainText("task 30");

  await button(page, "Next").press("Enter");
  await expect(focused).toContainText("Even task 2");
  await page.goBack();
  await expect(focused).toContainText("task 30");
});

for (const width of [1280, 390]) {
  test(`at ${width} px a row keeps its repository and labels, and the leaderboard its panel`, async ({
    page,
  }) => {
    await page.setViewportSize({ width, height: 844 });
    await steps.start(page);
    const row = rows(page).filter({ hasText: /^#8/ });
    await expect(row.getByText("proofworks-example/fictional-lantern")).toBeVisible();
    for (const label of ["time left", "score"]) {
      await expect(row.getByText(label)).toHaveCSS("clip-path", "none");
    }
    await goTo(page, "Account");
    const leaders = panel(page, "Leaderboard");
    await expect(leaders.getByRole("listitem").first()).toBeVisible();
    // A large sum must fit too.
    await leaders
      .locator(".amount")
      .first()
      .evaluate((sum) => sum.prepend("999999999"));
    const list = leaders.getByRole("list");
    expect(await list.evaluate((box) => box.scrollWidth - box.clientWidth)).toBe(0);
    await expectFit(page);
  });
}

test("a hunter finds every bounty that takes entries, and no hire or lapsed case", async ({
  page,
  startNode,
}) => {
  const node = await startNode();
  const [first, second] = ["a1", "a2"].map((byte) => `0x${byte.repeat(20)}`);
  const criteria = "The proof text must say done";
  const deadline = Math.floor(Date.now() / 1000) + 3600;
  const cases: Record<string, CalldataEncodable>[] = [
    { title: "Untouched" },
    { title: "Raced for" },
    { title: "Hired", assignee: first },
    { title: "Running out", deadline },
  ];
  for (const terms of cases) {
    const whole = { criteria, evidence: "TEXT_SUBMISSION", ...terms };
    await write(node, FUNDER, "open_case", [whole], GEN);
  }
  await write(node, first, "submit_proof", [2, "", "done"]);
  await write(node, second, "submit_proof", [2, "", "done, and better"]);
  await arriveAt(page, node);
  const standings = rows(page).locator(".case-status");
  await expect(standings).toHaveText(["OPEN", "ASSIGNED", "SUBMITTED 2 entries · open", "OPEN"]);

  await steps.moveClock(page, "+1 day");
  await expect(standings.first()).toHaveText("CLOSING");
  await field(page, "Status").selectOption("Open to entries");
  await expect(rows(page)).toHaveText([/Raced for/, /Untouched/]);
  await page.setViewportSize({ width: 390, height: 844 });
  await expect(rows(page).getByText("2 entries")).toBeVisible();
  await expectFit(page);
});

test("only what is still in escrow is advertised", async ({ page }) => {
  await steps.start(page);
  const inEscrow = page.getByTestId("totals").locator(".amount").first();
  const escrowed = async (): Promise<bigint> =>
    steps.wei(((await inEscrow.getAttribute("title")) ?? "").replace(" GEN", ""));
  const before = await escrowed();
  const milestones = ["70", "30"].map((share) => ({
    title: `Part of ${share}`,
    criteria: "The proof text must say done",
    share,
  }));
  await steps.sealCase(page, { title: "In two parts", reward: "10", milestones });
  await steps.actAs(page, "Worker");
  await steps.submitText(page);
  await steps.judge(page);
  await steps.actAs(page, "Creator");
  await steps.finalize(page);
  await goTo(page, "Docket");
  await expect(rows(page).first().locator(".amount")).toHaveText("3 GEN");
  await expect.poll(escrowed).toBe(before + 3n * GEN);
});

test("the guide follows the first visit, and what waits for the user is listed and notified", async ({
  page,
}) => {
  await page.addInitScript(() => {
    const shown: string[] = [];
    class Spy extends EventTarget {
      static requestPermission = async (): Promise<string> => "granted";
      constructor(title: string) {
        super();
        shown.push(title);
      }
    }
    Object.assign(window, { Notification: Spy, shown });
    document.hasFocus = () => false;
  });
  await steps.start(page);
  await goTo(page, "Settings");
  await page.getByLabel("Notify me when a case needs me").check();
  const guide = panel(page, "First visit");
  const expectStep = (name: string): Promise<void> =>
    expect(guide.locator("[aria-current]")).toContainText(name);
  await steps.sealCase(page, { evidence: "A web page" });
  await steps.sealCase(page, { title: "A real case" });
  await expect(guide).toBeHidden();
  await goTo(page, "Docket");
  await expectStep("Fund a case");
  await button(guide, "Fill in the example").click();
  await button(page, "Clear form").click();
  await button(page.getByRole("dialog"), "Clear").click();
  await expect(steps.field(page, "Title")).toHaveValue("");
  await button(guide, "Fill in the example").click();
  await expect(steps.field(page, "Title")).toHaveValue("Say done");
  const id = await steps.confirmCase(page);
  await expectStep("Deliver the work");
  await button(guide, "Take me there").click();
  await steps.submitText(page);
  await expectStep("Have it judged");
  await steps.judge(page);
  await expectStep("Pay the worker");
  expect(await page.evaluate(() => Reflect.get(window, "shown"))).toContain(
    `Case #${id} needs you`,
  );

  await goTo(page, "Docket");
  const need = page
    .getByRole("region", { name: /Needs you/ })
    .getByRole("listitem")
    .filter({ hasText: `#${id}` });
  await expect(need).toContainText(/Creator: accept or appeal(6d|7d)/);
  await need.getByRole("link").click();
  await steps.finalize(page);
  await expectStep("Take a refund");
  await button(guide, "Hide guide").click();
  await page.reload();
  await steps.expectStatus(page, "PAID");
  await expect(guide).toBeHidden();
});
