import type { Page } from "@playwright/test";
import { startOn } from "./frame.ts";
import { expect, expectAccessible, test } from "./harness/index.ts";
import {
  act,
  actAs,
  addressOf,
  balance,
  button,
  confirmCase,
  expectGain,
  expectStatus,
  field,
  fillCase,
  goTo,
  judge,
  openAction,
  panel,
  sealCase,
  settled,
  start,
  submitText,
  tryAction,
  walkthrough,
  wei,
} from "./steps.ts";

async function expectFitOnPhone(page: Page): Promise<void> {
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(390);
  await expect(page.getByRole("main").locator("img")).toHaveCount(0);
  await expectAccessible(page);
}

test("a first visit pays one case and refunds another, and both stand after a reload", async ({
  page,
}) => {
  const { paid } = await walkthrough(page);
  await page.reload();
  await expectStatus(page, "CANCELED");
  await expect(panel(page, "Who gets what")).toContainText(/1 GEN refund to .*\(Creator\)/);

  await page.goto(`./case/${paid}`);
  await expectStatus(page, "PAID");
  const verdict = panel(page, "Verdict");
  await expect(verdict).toContainText("APPROVE");
  await expect(verdict).toContainText("The offline checker (not AI)");
  await expect(verdict).toContainText("100/100");
  await expect(verdict.getByRole("list", { name: "Findings" })).toContainText(
    "The proof text must say done",
  );
  await expect(verdict.getByRole("list", { name: "Validators' votes" })).toContainText("AGREE");
  await expect(panel(page, "Who gets what")).toContainText(/1 GEN pay to .*\(Worker\)/);
  await page.getByText("Manifest for agents").click();
  const manifest = JSON.parse(await panel(page, "Terms").locator("pre").innerText());
  expect(manifest).toMatchObject({
    id: paid,
    criteria: "The proof text must say done",
  });
  await expectAccessible(page);
});

test("bad input gets its message beside the field, and nothing typed is lost", async ({ page }) => {
  await start(page);
  const elsewhere = "https://bitbucket.org/octo/app/-/issues/3";
  await fillCase(page, { title: " ", source: elsewhere, evidence: "A pull request" });
  const [reward, link] = [field(page, "Reward (GEN)"), field(page, "Source link (optional)")];
  const readings = {
    "1e3": /without an exponent/,
    "-1": /cannot be negative/,
    "0": /more than 0/,
    "1,500": /ambiguous/,
  };
  for (const [typed, message] of Object.entries(readings)) {
    await reward.fill(typed);
    await button(page, "Seal new case").click();
    await expect(reward).toHaveAccessibleDescription(message);
    await expect(reward).toHaveValue(typed);
  }
  await expect(field(page, "Title")).toHaveAccessibleDescription("Give the case a title.");
  await expect(link).toHaveAccessibleDescription(/Only links on github.com/);
  await expectAccessible(page);

  await page.getByText("More terms").click();
  await field(page, "Stake (%)").fill("356");
  await actAs(page, "Worker");
  await page.reload();
  await expect(link).toHaveValue(elsewhere);
  await expect(reward).toHaveValue("1,500");

  await link.fill("");
  await reward.fill("1");
  await field(page, "Title").fill("Fixed");
  await button(page, "Seal new case").click();
  await expect(field(page, "Stake (%)")).toBeFocused();
  await expect(field(page, "Stake (%)")).toHaveAccessibleDescription(/0 to 100 percent/);
});

test("a field that the user has moved to keeps the focus", async ({ page }) => {
  await start(page);
  await fillCase(page, { title: " " });
  const reward = field(page, "Reward (GEN)");
  for (const name of ["Seal new case", "Split into milestones"]) {
    await button(page, name).focus();
    await reward.evaluate(async (input) => {
      (document.activeElement as HTMLElement).click();
      input.focus();
      // The app moves the focus on a timer, which is due before the second of these.
      await new Promise((resume) => setTimeout(resume));
      await new Promise((resume) => setTimeout(resume));
    });
    await expect(reward).toBeFocused();
  }
});

test("amounts stay exact to the wei, and a decimal comma is read as one", async ({ page }) => {
  await start(page);
  const before = await balance(page);
  await fillCase(page, { reward: "1,5" });
  await button(page, "Seal new case").click();
  await expect(button(page, "Fund 1.5 GEN")).toBeVisible();
  await expectAccessible(page);
  await button(page, "Back").click();

  await field(page, "Reward (GEN)").fill("1.100000000000000001");
  await confirmCase(page);
  await expectGain(page, "Creator", before, "-1.100000000000000001");
  const held = page.getByRole("main").locator("header").getByTitle("1.100000000000000001 GEN");
  await expect(held).toHaveText("1.100000… GEN");
  await act(page, "Cancel + refund");
  await expectGain(page, "Creator", before, "0");
  await goTo(page, "New case");
  await expect(field(page, "Title")).toHaveValue("");
});

test("the wrong role is told why, and is offered the right one", async ({ page }) => {
  await start(page);
  await sealCase(page);
  const next = panel(page, "Next step");
  await expect(next).toContainText("You cannot submit work on your own case.");
  await actAs(page, "Juror 1");
  await expect(next).toContainText("A juror of this case cannot");
  await button(next, "Act as Worker").click();

  await tryAction(page, "Submit proof");
  await expect(field(page, "Proof text")).toHaveAccessibleDescription("Write the proof text.");
  await field(page, "Proof text").fill("nearly done");
  await actAs(page, "Creator");
  await page.reload();
  await actAs(page, "Worker");
  await expect(field(page, "Proof text")).toHaveValue("nearly done");
  await next.getByText("Not open to you").click();
  await expect(next.getByText("Only the case's creator can do this.").first()).toBeVisible();
  await expectAccessible(page);
});

test("what the checker cannot check is left to a model or to the user, who can ask for a revision", async ({
  page,
}) => {
  await start(page);
  await sealCase(page, { criteria: "The poem is moving" });
  await actAs(page, "Worker");
  await submitText(page, "Roses are red");
  await button(page, "Run offline checker").click();
  await expect(panel(page, "Next step")).toContainText("cannot check “The poem is moving”");
  await expect(page.getByRole("link", { name: "Connect a model" })).toBeVisible();
  await expectStatus(page, "SUBMITTED");

  const rule = async (choice: string, reason: string): Promise<void> => {
    await button(page, "Rule as the validators").click();
    await button(page, choice).click();
    await field(page, "Reason").fill(reason);
    await expectAccessible(page);
    await button(page, "Give this verdict").click();
    await settled(page);
  };
  await rule("Revise", "Add the violets");
  await expectStatus(page, "NEEDS REVISION");
  await expect(panel(page, "Next step")).toContainText(/Add the violets.*one of the 2 revisions/);
  await act(page, "Submit revision", { "Proof text": "Roses are red, violets are blue" });
  await rule("60%", "It rhymes with nothing");
  await expectStatus(page, "PARTIAL");
  await expect(panel(page, "Verdict")).toContainText("By hand, in the sandbox (not AI)");
});

test("markup, right-to-left text and long words break nothing on a phone", async ({ page }) => {
  const markup = '<img src="https://example.com/x.png" onerror="alert(1)">';
  const title = `${markup} שלום עולם ${"W".repeat(80)}`;
  await page.setViewportSize({ width: 390, height: 844 });
  await start(page);
  const milestones = ["70", "30"].map((share) => ({
    title,
    criteria: "The proof text must say done",
    share,
  }));
  await fillCase(page, {
    title,
    description: `\u202e${markup}`,
    reward: "12.345678901234567891",
    milestones,
  });
  await expectFitOnPhone(page);
  await confirmCase(page);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(title);
  await actAs(page, "Worker");
  await submitText(page, `${markup} \u202eevil ${"م".repeat(300)}`);
  await expect(panel(page, "Evidence")).toContainText("\ufffdevil");
  await expect(panel(page, "Description")).toContainText("\ufffd<img");
  await judge(page, "REJECT");
  await openAction(page, "Appeal");
  await page.evaluate(() => scrollTo(0, document.body.scrollHeight));
  await act(page, "Appeal", { Grounds: title });
  await expect(page.locator("[data-situation]")).toBeInViewport();
  await expectFitOnPhone(page);
  await goTo(page, "Jury");
  await expect(page.getByRole("article").filter({ hasText: "WWWW" })).toBeVisible();
  await expectFitOnPhone(page);
  await goTo(page, "Account");
  await expect(panel(page, "Cases")).toContainText("WWWW");
  await expectFitOnPhone(page);
});

test("a case or an account that does not exist says so", async ({ page }) => {
  await page.goto("./case/9999");
  await expect(page.getByRole("main")).toContainText("There is no case with this number.");
  await expect(page).toHaveTitle(/^Case #9999/);
  await expect(page.getByRole("link", { name: "Back to the docket" })).toBeVisible();
  await page.goto("./account/0x12");
  await expect(page.getByRole("main")).toContainText("An address is 0x followed by 40");
});

test("an outsider flags a huge case from a phone, and a lost node hides nothing", async ({
  page,
  startNode,
}) => {
  const huge = "999999999999.999999999999999999";
  const node = await startNode();
  await page.setViewportSize({ width: 390, height: 844 });
  await startOn(page, node);
  for (const actor of ["Juror 1", "Creator"] as const) {
    await node.call("sandbox_fund", await addressOf(page, actor), String(wei(huge)));
  }
  await sealCase(page, { reward: huge });
  await actAs(page, "Worker");
  await submitText(page);
  await judge(page);
  // A node seats jurors of its own, so this burner is an outsider.
  await actAs(page, "Juror 1");
  await act(page, "Flag verdict", { Grounds: "One word is no work." });
  await expect(panel(page, "Hearing")).toContainText(
    "a lower payout, on a bond of 99999999999.999999… GEN",
  );
  await expectFitOnPhone(page);

  await node.stop();
  await actAs(page, "Worker");
  const form = await tryAction(page, "Offer to settle", { "Worker's share (%)": "90" });
  await expect(form.getByRole("alert")).toContainText("could not be reached", { timeout: 120_000 });
  await expect(field(form, "Worker's share (%)")).toHaveValue("90");
  await expectStatus(page, "APPEALED");
  await page.reload();
  await expect(page.getByRole("list", { name: "Cases" })).toContainText("Say done");
});

test("twenty milestones and every further term outlast a reload, and are sealed as typed", async ({
  page,
}) => {
  await start(page);
  const milestones = Array.from({ length: 20 }, (_, at) => ({
    title: `Part ${at + 1}`,
    criteria: "The proof text must say done",
    share: "0,5",
  }));
  const more = async (): Promise<void> => {
    await button(page, "Assign the Worker burner").click();
    await expect(field(page, "Prove authorship")).not.toBeChecked();
    await button(page, "Name the burner Jurors").click();
    await field(page, "Must be merged").check();
    await field(page, "Dispute window (hours)").fill("48");
  };
  await fillCase(page, { reward: "9.5", evidence: "A pull request", milestones, more });
  await expect(button(page, "Add a milestone")).toBeDisabled();
  await button(page, "Seal new case").click();
  await expect(field(page, "Milestone 1 share")).toHaveAccessibleDescription(/whole number/);
  await expect(panel(page, "Milestones")).not.toContainText("must add up");
  await field(page, "Shares are in").selectOption("GEN");
  await field(page, "Deadline (optional)").fill("2099-03-31");
  await button(page, "Seal new case").click();
  await expect(panel(page, "Milestones").getByRole("alert")).toContainText("must add up");
  await button(page, "Remove milestone 2").click();

  await page.reload();
  await expect(page.getByTestId("balance")).toHaveText(/^[1-9]/);
  await confirmCase(page);
  const rows = panel(page, "Milestones").getByRole("link");
  await expect(rows).toHaveCount(19);
  await expect(rows.nth(1)).toContainText(/Part 3.*0.5 GEN/);
  await expect(panel(page, "Terms")).toContainText(
    /2099-03-31 23:59.*\(Worker\).*window2d.*RulesMust be mergedJurors.*Chosen by the creator/,
  );
  await expectAccessible(page);
});
