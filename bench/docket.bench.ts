import { readFileSync } from "node:fs";
import { type Browser, expect, type Page } from "@playwright/test";
import { inNewProfile, LATENCY_MS, medianOf, report, test, whole } from "./fixtures.ts";

interface FirstRows {
  milliseconds: number;
  /** The requests to the node that had been answered by then. */
  requests: number;
}

/** Opens `url`, and notes from inside the page when its first row, or any other `selector`, appears. */
async function firstRows(page: Page, url: string, selector = "[data-row]"): Promise<FirstRows> {
  await page.addInitScript((awaited) => {
    performance.setResourceTimingBufferSize(100_000);
    new MutationObserver((_, observer) => {
      if (!document.querySelector(awaited)) return;
      performance.mark("rows");
      observer.disconnect();
    }).observe(document, { childList: true, subtree: true });
  }, selector);
  await page.goto(url, { waitUntil: "commit" });
  await expect(page.locator(selector).first()).toBeVisible();
  return page.evaluate(() => {
    const milliseconds = performance.getEntriesByName("rows")[0].startTime;
    const answered = performance
      .getEntriesByType("resource")
      .filter(
        (entry) => entry.name.endsWith("/api") && entry.startTime + entry.duration <= milliseconds,
      );
    return { milliseconds, requests: answered.length };
  });
}

function wholeDocket(page: Page, cases: number): Promise<void> {
  return expect(page.getByText(new RegExp(`^${cases} cases$`))).toBeVisible();
}

/** The slowest of a search's keystrokes, a filter and the sorts, each up to the frame that shows it. */
async function slowestChange(page: Page): Promise<number> {
  const search = "fix the parser release 35";
  const changes = [
    ...[...search].map((_, last) => ["Search cases", search.slice(0, last + 1)]),
    ["Search cases", ""],
    ["Repository", "octo/project-1"],
    ["Repository", ""],
    ...["reward", "oldest", "due", "updated"].map((order) => ["Sort by", order]),
  ];
  const times: number[] = [];
  for (const [label, value] of changes) {
    const time = page.getByLabel(label).evaluate(async (control: HTMLInputElement, text) => {
      const start = performance.now();
      control.value = text;
      control.dispatchEvent(
        new Event(control.tagName === "SELECT" ? "change" : "input", { bubbles: true }),
      );
      await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
      return performance.now() - start;
    }, value);
    times.push(await time);
    if (value === search)
      await expect(page.locator("[data-row]").first()).toContainText("Fix the parser");
  }
  return Math.max(...times);
}

/** From the first letter to its results, with the search's code still to be fetched and the rows to be indexed. */
function firstSearch(page: Page): Promise<number> {
  return page.getByLabel("Search cases").evaluate(async (control: HTMLInputElement) => {
    const hasResults = (): boolean =>
      [...document.querySelectorAll("main [role=status]")].some((it) =>
        /^\d+ of \d+ cases$/.test(it.textContent),
      );
    const start = performance.now();
    control.value = "parser";
    control.dispatchEvent(new Event("input", { bubbles: true }));
    while (!hasResults()) await new Promise(requestAnimationFrame);
    await new Promise((painted) => setTimeout(painted));
    return performance.now() - start;
  });
}

/** The private memory of the largest renderer, which is what Chromium's task manager shows on Linux. */
async function tabMegabytes(browser: Browser): Promise<number> {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  const sizes = processInfo
    .filter(({ type }) => type === "renderer")
    .map(({ id }) => /RssAnon:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`, "utf8"))?.[1]);
  return (Math.max(...sizes.map(Number)) * 1024) / 1e6;
}

test("cold start", async ({ browser, app, baseline, chainOf, relayTo }) => {
  const [small, large] = [await relayTo(await chainOf(1000)), await relayTo(await chainOf(10_000))];
  const visit = (url: string): Promise<FirstRows> =>
    inNewProfile(browser, (page) => firstRows(page, url));
  const time = (url: string): Promise<number> =>
    medianOf(5, async () => (await visit(url)).milliseconds);

  const [ours, theirs] = [await time(app + small.query), await time(baseline + small.query)];
  const requests = [
    (await visit(app + small.query)).requests,
    (await visit(app + large.query)).requests,
  ];
  report({
    measure: "Requests before the docket shows, at 1,000 and 10,000 cases",
    target: "at most 2",
    result: requests.join(" and "),
    baseline: `${whole((await visit(baseline + small.query)).requests)} at 1,000`,
    holds: Math.max(...requests) <= 2,
  });
  report({
    measure: `Cold start to first rows, 1,000 cases, ${LATENCY_MS} ms latency`,
    target: "10 times faster",
    result: `${whole(ours)} ms, ${(theirs / ours).toFixed(1)} times faster`,
    baseline: `${whole(theirs)} ms`,
    holds: theirs >= 10 * ours,
  });
});

test.describe("on a phone's line", () => {
  test.use({ latencyMs: 150 });

  test("slow start", async ({ browser, app, baseline, chainOf, relayTo }) => {
    const { query } = await relayTo(await chainOf(1000));
    const time = (runs: number, url: string, selector?: string): Promise<number> =>
      medianOf(runs, () =>
        inNewProfile(browser, async (page) => {
          const session = await page.context().newCDPSession(page);
          await session.send("Network.enable");
          await session.send("Network.emulateNetworkConditions", {
            offline: false,
            latency: 0,
            downloadThroughput: 1_600_000 / 8,
            uploadThroughput: 750_000 / 8,
          });
          return (await firstRows(page, url, selector)).milliseconds;
        }),
      );
    const [ours, theirs] = [await time(5, app + query), await time(1, baseline + query)];
    report({
      measure: "Cold start to first rows, 1,000 cases, 150 ms latency and 1.6 Mbit/s",
      target: "15 times faster",
      result: `${whole(ours)} ms, ${(theirs / ours).toFixed(1)} times faster`,
      baseline: `${whole(theirs)} ms`,
      holds: theirs >= 15 * ours,
    });
    report({
      measure: "The same from a link to a case, until the case shows",
      target: "none",
      result: `${whole(await time(5, `${app}case/1${query}`, "[data-testid=status]"))} ms`,
      baseline: `${whole(ours)} ms for the docket`,
    });
  });
});

test("return visit", async ({ page, app, chainOf, relayTo }) => {
  const relay = await relayTo(await chainOf(1000));
  await page.goto(app + relay.query);
  await wholeDocket(page, 1000);
  await page.waitForLoadState("networkidle");
  const firstVisit = relay.traffic.bytes;

  let open = (): void => {};
  relay.gate = new Promise<void>((opened) => {
    open = opened;
  });
  const { milliseconds, requests } = await firstRows(page, app + relay.query);
  open();
  await page.waitForLoadState("networkidle");
  const again = relay.traffic.bytes - firstVisit;
  report({
    measure: "Return visit, 1,000 cases",
    target: "cached rows first, then only changes",
    result: `rows at ${whole(milliseconds)} ms after ${requests} answers, then ${whole(again)} bytes`,
    baseline: `first visit: ${whole(firstVisit)} bytes`,
    holds: requests === 0 && again > 0 && again < firstVisit / 20,
  });
});

test("searching", async ({ browser, app, chainOf, relayTo }) => {
  const measure = async (cases: number): Promise<[number, number, number]> => {
    const { query } = await relayTo(await chainOf(cases));
    return inNewProfile(browser, async (page) => {
      await page.goto(app + query);
      await wholeDocket(page, cases);
      await page.waitForLoadState("networkidle");
      const [first, slowest] = [
        await firstSearch(page),
        await medianOf(5, () => slowestChange(page)),
      ];
      return [
        first,
        slowest,
        process.platform === "linux" ? await tabMegabytes(browser) : Number.NaN,
      ];
    });
  };
  const [smallFirst, smallTime, smallMemory] = await measure(1000);
  const [first, time, memory] = await measure(10_000);
  report({
    measure: "A page's first search, until its results, 10,000 cases",
    target: "under 50 ms",
    result: `${whole(first)} ms`,
    baseline: `${whole(smallFirst)} ms at 1,000`,
    holds: first < 50,
  });
  report({
    measure: "Slowest keystroke, filter or sort, 10,000 cases",
    target: "under 50 ms",
    result: `${whole(time)} ms`,
    baseline: `${whole(smallTime)} ms at 1,000`,
    holds: time < 50,
  });
  report({
    measure: "Tab memory, 10,000 cases",
    target: "under 150 MB",
    result: `${whole(memory)} MB`,
    baseline: `${whole(smallMemory)} MB at 1,000`,
    holds: memory < 150,
  });
});
