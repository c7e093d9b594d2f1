import { setTimeout as sleep } from "node:timers/promises";
import { type Browser, expect, type Page } from "@playwright/test";
import { privateKeyToAddress } from "viem/accounts";
import { useBurners } from "../../e2e/steps.ts";
import { REPOSITORY } from "./commands.ts";
import { costOf, type Subject, type Timing } from "./subject.ts";

const QUIET_MS = 400;

/** The seconds until the screen has stopped reading, and its last reply has been drawn. */
async function untilSettled(page: Page, url: string): Promise<number> {
  await page.goto(url, { waitUntil: "commit" });
  await expect(page.locator("main h1")).toBeAttached();
  for (;;) {
    await sleep(100);
    const [last, now, isBusy] = await page.evaluate(() => [
      Reflect.get(window, "lastWork"),
      performance.now(),
      Reflect.get(window, "openRequests") > 0 || document.querySelector("main [aria-busy=true]"),
    ]);
    if (!isBusy && now - last > QUIET_MS) return last / 1000;
  }
}

/** Runs in the page: notes when a request or a long task last ended. */
function noteWork(): void {
  const state = Object.assign(window, { lastWork: 0, openRequests: 0 });
  const note = (time: number): void => {
    state.lastWork = Math.max(state.lastWork, time);
  };
  new PerformanceObserver((list) => {
    for (const { startTime, duration } of list.getEntries()) note(startTime + duration);
  }).observe({ entryTypes: ["longtask", "resource"] });
  const send = window.fetch;
  window.fetch = (...request) => {
    state.openRequests++;
    return send(...request).finally(() => {
      state.openRequests--;
      note(performance.now());
    });
  };
}

/** Every screen, by a link, for a visitor who has burners. */
export async function timeScreens(
  subject: Subject,
  browser: Browser,
  app: string,
  query: string,
): Promise<Timing[]> {
  await using first = await browser.newContext();
  const page = await first.newPage();
  await page.goto(`${app}wire${query}`);
  await useBurners(page);
  const storageState = await first.storageState();
  await page.close();

  const ofCase = {
    Case: `case/${subject.id}`,
    Account: `account/${privateKeyToAddress(subject.funder)}`,
  };
  const ofDocket = {
    Docket: "",
    Repository: `repo/${REPOSITORY}`,
    Collect: "collect/octocat",
    "New case": "new",
    Jury: "jury",
    Wire: "wire",
    Settings: "settings",
  };
  const timings: Timing[] = [];
  for (const [name, path] of Object.entries({ ...(subject.isDocket && ofDocket), ...ofCase })) {
    await using context = await browser.newContext({ storageState });
    await context.addInitScript(noteWork);
    await subject.github.standIn(context);
    const page = await context.newPage();
    const visit = () => costOf(subject.node, () => untilSettled(page, app + path + query));
    timings.push({ name, cold: await visit(), warm: await visit() });
  }
  return timings;
}
