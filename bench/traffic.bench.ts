import { expect, type Page } from "@playwright/test";
import { launchNode } from "../e2e/harness/node.ts";
import { balance, button, payThenRefund, useBurners, wei } from "../e2e/steps.ts";
import { report, test } from "./fixtures.ts";

const STEP_SECONDS = 5;
const HOUR = 3600;

async function arrive(page: Page, link: string): Promise<void> {
  await page.goto(link);
  await button(page, "Trust this link").click();
  await useBurners(page);
}

/** Runs the page's clock on by this many seconds, letting each request finish before the next step. */
async function requestsIn(page: Page, seconds: number): Promise<number> {
  let [sent, settled] = [0, 0];
  page.on("request", () => sent++);
  page.on("requestfinished", () => settled++);
  page.on("requestfailed", () => settled++);
  for (let second = 0; second < seconds; second += STEP_SECONDS) {
    await page.clock.runFor(STEP_SECONDS * 1000);
    await expect.poll(() => settled >= sent, { intervals: [10] }).toBe(true);
  }
  return sent;
}

test("an idle tab", async ({ page, app, chainOf, relayTo }) => {
  const relay = await relayTo(await chainOf(1000));
  await page.clock.install();
  await arrive(page, app + relay.query);
  await expect(page.getByText(/^1000 cases$/)).toBeVisible();

  let idle = await requestsIn(page, HOUR);
  await page.evaluate(() => {
    Object.defineProperties(document, {
      hidden: { value: true },
      visibilityState: { value: "hidden" },
    });
  });
  // A round that began while the tab was visible may only now be sent.
  idle += await requestsIn(page, STEP_SECONDS);
  const [hidden] = await Promise.all([
    requestsIn(page, HOUR),
    page.evaluate(() => document.dispatchEvent(new Event("visibilitychange"))),
  ]);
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
    } finally {
      await node.stop();
    }
  });
}
