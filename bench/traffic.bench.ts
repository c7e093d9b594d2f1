import { expect, type Page, type Request } from "@playwright/test";
import { launchNode } from "../e2e/harness/node.ts";
import { balance, button, payThenRefund, useBurners, wei } from "../e2e/steps.ts";
import { report, test } from "./fixtures.ts";

const STEP_SECONDS = 5;

async function arrive(page: Page, link: string): Promise<void> {
  await page.goto(link);
  await button(page, "Trust this link").click();
  await useBurners(page);
}

/** Gives a function that runs the page's clock on by an hour and counts the requests sent meanwhile. */
function watchRequests(page: Page): () => Promise<number> {
  const open = new Set<Request>();
  let sent = 0;
  page.on("request", (request) => {
    open.add(request);
    sent++;
  });
  page.on("requestfinished", (request) => open.delete(request));
  page.on("requestfailed", (request) => open.delete(request));
  return async () => {
    const before = sent;
    for (let second = 0; second < 3600; second += STEP_SECONDS) {
      await page.clock.runFor(STEP_SECONDS * 1000);
      // A request that the clock ran ahead of would time out, and be sent again.
      await expect.poll(() => open.size, { intervals: [10] }).toBe(0);
    }
    return sent - before;
  };
}

test("an idle tab", async ({ page, app, chainOf, relayTo }) => {
  const relay = await relayTo(await chainOf(1000));
  const requestsInAnHour = watchRequests(page);
  await page.clock.install();
  await arrive(page, app + relay.query);
  await expect(page.getByText(/^1000 cases$/)).toBeVisible();

  const idle = await requestsInAnHour();
  await page.evaluate(() => {
    Object.defineProperties(document, {
      hidden: { value: true },
      visibilityState: { value: "hidden" },
    });
    document.dispatchEvent(new Event("visibilitychange"));
  });
  const hidden = await requestsInAnHour();
  report({
    measure: "Requests in an hour, idle and hidden",
    target: "under 120, and none",
    result: `${idle} and ${hidden}`,
    baseline: "Studio allows 500",
    holds: idle > 0 && idle < 120 && hidden === 0,
  });
});

for (const kind of ["legacy-studio", "studio"]) {
  test(`the walkthrough on ${kind}`, async ({ page, app, relayTo }) => {
    const node = await launchNode(["--kind", kind]);
    try {
      const start = performance.now();
      await arrive(page, app + (await relayTo(node)).query);
      let hasWaited = false;
      const waiting = page.getByText(/Waiting up to \d+ s to stay within/);
      waiting.waitFor({ timeout: 0 }).then(
        () => {
          hasWaited = true;
        },
        () => {},
      );
      await payThenRefund(page);
      // The last thing to happen is that the refund arrives. The Creator had 100 GEN and paid 1.
      await expect.poll(() => balance(page)).toBeGreaterThan(wei("98.5"));
      const seconds = Math.round((performance.now() - start) / 1000);
      const { requests, limited } = await node.call<Record<string, number>>("sandbox_traffic");
      report({
        measure: `The walkthrough with no pause to read, on \`--kind ${kind}\``,
        target: "no request refused",
        result: `${requests} requests, ${limited} refused, in ${seconds} s`,
        baseline: "Studio allows 30 a minute",
        holds: limited === 0,
      });
      if (kind !== "legacy-studio") return;
      report({
        measure: "The same, by its requests and pauses",
        target: "30 requests, no wait",
        result: `${requests} requests, ${hasWaited ? "and a" : "no"} wait`,
        baseline: "0.1.0: 44 and a minute's wait",
        holds: requests <= 30 && !hasWaited,
      });
    } finally {
      await node.stop();
    }
  });
}
