// What a user does in the app, one step to a function. Each step ends once its effect is on screen.

import { readFileSync } from "node:fs";
import type { Locator, Page } from "@playwright/test";
import { expect } from "./harness/index.ts";

/** A name on the "Acting as" switch. */
export type Actor = "Creator" | "Worker" | "Juror 1" | "Juror 2" | "Juror 3" | "Wallet";

export interface Cast {
  creator: Actor;
  worker: Actor;
}

export interface MilestoneFields {
  title: string;
  criteria: string;
  share: string;
}

export interface CaseFields {
  title?: string;
  criteria?: string;
  description?: string;
  reward?: string;
  evidence?: "Text" | "A pull request" | "An issue" | "A web page";
  source?: string;
  milestones?: MilestoneFields[];
  /** Sets whatever is under "More terms", which is open by then. */
  more?: () => Promise<void>;
}

export function button(within: Page | Locator, name: string | RegExp): Locator {
  return within.getByRole("button", { name, exact: true });
}

export function panel(page: Page, name: string): Locator {
  return page.getByRole("region", { name, exact: true });
}

export function field(within: Page | Locator, label: string): Locator {
  return within.getByLabel(label, { exact: true }).and(within.locator("input, textarea, select"));
}

/** From now on, presses a dialog's button whenever it shows. */
export async function keepAgreeing(page: Page, agree: Locator): Promise<void> {
  // The next dialog may open with the same button before this one is seen to close.
  await page.addLocatorHandler(agree, () => agree.click(), { noWaitAfter: true });
}

/** Runs `step`, and agrees to the fee if the network asks for one meanwhile. */
async function signing(page: Page, step: () => Promise<void>): Promise<void> {
  const sign = button(page, "Sign and send");
  await keepAgreeing(page, sign);
  try {
    await step();
  } finally {
    await page.removeLocatorHandler(sign);
  }
}

export async function useBurners(page: Page): Promise<void> {
  await button(page, "Use free burners").click();
  await expect(page.getByTestId("balance")).toHaveText(/^[1-9]/);
}

export async function actAs(page: Page, actor: Actor): Promise<void> {
  const choice = button(page.getByRole("group", { name: "Acting as" }), actor);
  await choice.click();
  await expect(choice).toHaveAttribute("aria-pressed", "true");
}

export async function goTo(page: Page, screen: string): Promise<void> {
  await page
    .getByRole("navigation", { name: "Screens" })
    .getByRole("link", { name: screen })
    .click();
}

/** Presses a button, and gives the text of the file that it saves. */
export async function downloadedBy(page: Page, press: string): Promise<string> {
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    button(page, press).click(),
  ]);
  return readFileSync(await download.path(), "utf8");
}

/** The rows of the acting account's CSV, each by its columns' names. */
export async function exported(page: Page): Promise<Record<string, string>[]> {
  await goTo(page, "Account");
  const lines = (await downloadedBy(page, "Export as CSV")).trim().split("\r\n");
  const [names, ...rows] = lines.map((line) => line.split(/,(?=(?:[^"]*"[^"]*")*[^"]*$)/));
  return rows.map((row) => Object.fromEntries(names.map((name, at) => [name, row[at]])));
}

/** The sum of a column of amounts, in wei. */
export function total(rows: Record<string, string>[], column: string): bigint {
  return rows.reduce((sum, row) => sum + wei(row[column]), 0n);
}

/** The acting account's balance in wei. */
export async function balance(page: Page): Promise<bigint> {
  const exact = await page.getByTestId("balance").locator("[title]").getAttribute("title");
  return wei((exact ?? "").replace(" GEN", ""));
}

export async function expectStatus(page: Page, status: string | RegExp): Promise<void> {
  await expect(page.getByTestId("status")).toHaveText(status);
}

/** Fills in the form for a new case. What is left out is as in the first visit's example. */
export async function fillCase(page: Page, fields: CaseFields = {}): Promise<void> {
  const { title = "Say done", reward = "1", evidence = "Text", milestones = [] } = fields;
  const criteria = fields.criteria ?? (milestones.length ? "" : "The proof text must say done");
  await goTo(page, "New case");
  await field(page, "Title").fill(title);
  await field(page, "Criteria").fill(criteria);
  await field(page, "Description (optional)").fill(fields.description ?? "");
  await field(page, "Source link (optional)").fill(fields.source ?? "");
  await field(page, "Reward (GEN)").fill(reward);
  await field(page, "Evidence").selectOption({ label: evidence });
  for (const [index, milestone] of milestones.entries()) {
    // The first press makes two rows.
    if (index !== 1)
      await button(page, index ? "Add a milestone" : "Split into milestones").click();
    await field(page, `Milestone ${index + 1} title`).fill(milestone.title);
    await field(page, `Milestone ${index + 1} criteria`).fill(milestone.criteria);
  }
  for (const [index, { share }] of milestones.entries()) {
    await field(page, `Milestone ${index + 1} share`).fill(share);
  }
  if (fields.more) {
    await openMoreTerms(page);
    await fields.more();
  }
}

/** It is open already if a kept draft has changed any of them. */
export async function openMoreTerms(page: Page): Promise<void> {
  const summary = page.getByText("More terms:");
  if ((await summary.locator("..").getAttribute("open")) === null) await summary.click();
}

/** Seals the form as it stands, confirms the summary, and returns the new case's number. */
export async function confirmCase(page: Page): Promise<number> {
  await button(page, "Seal new case").click();
  await button(page.getByRole("dialog"), /^Fund .* GEN$/).click();
  await signing(page, () => expectStatus(page, /^(OPEN|ASSIGNED)$/));
  return Number(/case\/(\d+)/.exec(page.url())?.[1]);
}

export async function sealCase(page: Page, fields: CaseFields = {}): Promise<number> {
  await fillCase(page, fields);
  return confirmCase(page);
}

/** The form of an action on the case in view. One that is not the next step is opened first. */
export async function openAction(page: Page, name: string | RegExp): Promise<Locator> {
  const form = page.getByRole("form", { name, exact: true });
  const opener = button(page.getByRole("group", { name: "Other actions" }), name);
  await expect(form.or(opener).first()).toBeVisible();
  if (!(await form.isVisible())) await opener.click();
  return form;
}

/** Fills in an action's fields by their labels and presses its button, without waiting for the outcome. */
export async function tryAction(
  page: Page,
  name: string,
  values: Record<string, string> = {},
): Promise<Locator> {
  const form = await openAction(page, name);
  for (const [label, value] of Object.entries(values)) await field(form, label).fill(value);
  await button(form, name).click();
  return form;
}

/** Takes an action. When one has taken effect, the app moves the focus to the case's new situation. */
export async function act(
  page: Page,
  name: string,
  values: Record<string, string> = {},
): Promise<void> {
  await tryAction(page, name, values);
  await settled(page);
}

export async function settled(page: Page): Promise<void> {
  await signing(page, () => expect(page.locator("[data-situation]:focus")).toBeVisible());
}

export async function submitText(page: Page, text = "done"): Promise<void> {
  await act(page, "Submit proof", { "Proof text": text });
}

/** Has the work judged by whichever judge is set, and expects this decision. */
export async function judge(page: Page, decision = "APPROVE"): Promise<void> {
  const name = /^Run (AI jury|offline checker)$/;
  await button(await openAction(page, name), name).click();
  await settled(page);
  await expect(panel(page, "Verdict").locator(".stamp").first()).toHaveText(decision);
}

export async function finalize(page: Page): Promise<void> {
  await act(page, "Finalize payout");
}

export async function cancelAndRefund(page: Page): Promise<void> {
  await act(page, "Cancel + refund");
  await expectStatus(page, "CANCELED");
}

/** A case from funding to payout, then a second that is canceled. The accounts must be ready. */
export async function payThenRefund(
  page: Page,
  { creator, worker }: Cast = { creator: "Creator", worker: "Worker" },
): Promise<{ paid: number; canceled: number }> {
  await actAs(page, creator);
  const paid = await sealCase(page);
  await actAs(page, worker);
  await submitText(page);
  await judge(page);
  const unpaid = await balance(page);
  await actAs(page, creator);
  await finalize(page);
  await expectStatus(page, "PAID");
  await actAs(page, worker);
  await expect.poll(() => balance(page), { timeout: 60_000 }).toBeGreaterThan(unpaid);

  await actAs(page, creator);
  const canceled = await sealCase(page, { title: "Changed my mind" });
  await cancelAndRefund(page);
  return { paid, canceled };
}

/** The whole first visit. */
export async function walkthrough(page: Page): Promise<{ paid: number; canceled: number }> {
  await page.goto("./");
  await useBurners(page);
  return payThenRefund(page);
}

/** Opens the app on the sandbox in the browser, acting as Creator. */
export async function start(page: Page): Promise<void> {
  await page.goto("./");
  await useBurners(page);
}

/** Does something in Settings, and comes back. */
async function inSettings(page: Page, change: () => Promise<void>): Promise<void> {
  await goTo(page, "Settings");
  await change();
  await page.goBack();
}

export async function moveClock(page: Page, ...jumps: ("+1 day" | "+7 days")[]): Promise<void> {
  await inSettings(page, async () => {
    for (const jump of jumps) {
      const before = await page.getByTestId("clock").innerText();
      await button(page, jump).click();
      await expect(page.getByTestId("clock")).not.toContainText(before.slice(0, 10));
    }
  });
}

/** Points the browser's sandbox, and previews, at a stand-in for GitLab or Codeberg. */
export async function useForge(
  page: Page,
  name: "GitLab" | "Codeberg",
  url: string,
): Promise<void> {
  await inSettings(page, async () => {
    await field(page, `${name} address`).fill(url);
    await button(page, `Save ${name} address`).click();
    await expect(page.getByText(`${name} is read at`)).toBeVisible();
  });
}

/** The same for GitHub. */
export async function useGitHub(page: Page, url: string): Promise<void> {
  await inSettings(page, async () => {
    await field(page, "GitHub API address").fill(url);
    await button(page, "Save address").click();
    await expect(page.getByText("GitHub is read at")).toBeVisible();
  });
}

export async function useModel(page: Page, url: string, name: string): Promise<void> {
  await inSettings(page, async () => {
    await field(page, "Model address").fill(url);
    await field(page, "Model name").fill(name);
    await button(page, "Use this model").click();
    await expect(page.getByText("The judge is now")).toBeVisible();
  });
}

export async function addressOf(page: Page, actor: Actor): Promise<string> {
  await actAs(page, actor);
  const link = panel(page, "Acting account").getByRole("link").first();
  return (await link.getAttribute("title")) ?? "";
}

/** Expects an account to end up with this many GEN more than `before`, and leaves it acting. */
export async function expectGain(
  page: Page,
  actor: Actor,
  before: bigint,
  gen: string,
): Promise<void> {
  await actAs(page, actor);
  await expect.poll(async () => (await balance(page)) - before).toBe(wei(gen));
}

export function wei(gen: string): bigint {
  const [whole, fraction = ""] = gen.split(".");
  return BigInt(`${whole}${fraction.padEnd(18, "0")}`);
}

/** Votes as the acting juror, on the case or the Jury screen. */
export async function vote(page: Page, payout: number, reason: string): Promise<void> {
  await button(await openAction(page, "Cast vote"), `${payout}%`).click();
  await act(page, "Cast vote", { Reason: reason });
}
