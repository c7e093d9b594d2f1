import type { Page } from "@playwright/test";
import { FUNDER, numbered, openCases } from "./cases.ts";
import { arriveAt, linkTo, rows, SAMPLES, statusLine } from "./frame.ts";
import { type ChainNode, expect, expectAccessible, test } from "./harness/index.ts";
import * as steps from "./steps.ts";
import { button, panel } from "./steps.ts";

async function expectDocketCached(page: Page): Promise<void> {
  await expect
    .poll(() => page.evaluate(async () => (await (await caches.open("proofworks")).keys()).length))
    .toBe(1);
}

/** Fails the requests that update the docket, and no others. */
async function cutOffChanges(page: Page, node: ChainNode): Promise<void> {
  const changes = Buffer.from("get_changes").toString("hex");
  await page.route(node.rpc, (route) =>
    route.request().postData()?.includes(changes) ? route.abort() : route.continue(),
  );
}

test("under a rate limit no case vanishes, and the page says that it is stale", async ({
  page,
  startNode,
}) => {
  const node = await startNode();
  await openCases(node, numbered(3));
  await arriveAt(page, node);
  await expectDocketCached(page);
  // A page that stayed open could still read the next case.
  await page.goto("./icon.svg");
  await openCases(node, ["Opened meanwhile"]);
  await node.call("sandbox_setFaults", [{ fault: "429", times: 1000, retryAfter: 3 }]);
  await page.goto(linkTo(node));
  await expect(page.getByText(/Stale: what you see is from .* limiting requests/)).toBeVisible();
  await expect(rows(page)).toHaveCount(3);
  await expectAccessible(page);

  await node.call("sandbox_setFaults", []);
  await expect(rows(page)).toHaveCount(4);
  await expect(page.getByText("Stale:")).toBeHidden();
});

test("cases that could not be read yet are counted", async ({ page, startNode }) => {
  const node = await startNode();
  await openCases(node, numbered(65));
  await cutOffChanges(page, node);
  await page.goto(linkTo(node));
  await expect(page.getByText("60 cases; 5 more not read yet")).toBeVisible();
  await expect(page.getByText("Stale:")).toBeVisible();
  await page.unroute(node.rpc);
  await expect(page.getByText("65 cases", { exact: true })).toBeVisible();
});

test("a node that cannot be reached, and a device that goes offline, are reported", async ({
  page,
  context,
  startNode,
}) => {
  const node = await startNode();
  await node.call("sandbox_setFaults", [{ fault: "502", times: 1000 }]);
  await page.goto(linkTo(node));
  await expect(panel(page, "Docket")).toContainText("The node could not be reached: HTTP 502");
  await expectAccessible(page);
  await node.call("sandbox_setFaults", []);
  await expect(page.getByText("The docket is empty")).toBeVisible();
  await expectAccessible(page);

  await context.setOffline(true);
  await expect(statusLine(page)).toContainText(/this device is offline/i);
  // The cause is still named once requests have failed.
  await expect(statusLine(page)).toContainText("could not be reached: this device is offline");
  await context.setOffline(false);
  await expect(statusLine(page)).toContainText("live");
});

test("until a node answers, the app claims neither an AI judge nor a missing contract", async ({
  page,
  startNode,
}) => {
  const node = await startNode();
  await page.goto(`./?rpc=${encodeURIComponent(node.rpc)}`);
  await button(page, "Trust this link").click();
  await steps.useBurners(page);
  await page.route(node.rpc, (route) => route.abort());
  await page.reload();
  await expect(statusLine(page)).toContainText("judge: not known yet");
  await steps.fillCase(page);
  await button(page, "Seal new case").click();
  await button(page.getByRole("dialog"), /^Fund .* GEN$/).click();
  await expect(page.getByRole("main").getByRole("alert")).toContainText("could not be reached");
  await page.unroute(node.rpc);
  await expect(statusLine(page)).toContainText("judge: offline checker");
});

test("a case can be funded while the saved docket is still being read", async ({ page }) => {
  await steps.start(page);
  await page.addInitScript(() => {
    Cache.prototype.match = () => new Promise(() => {});
  });
  await page.goto("./new?example");
  expect(await steps.confirmCase(page)).toBe(SAMPLES + 1);
});

test("an export holds movements that are newer than the screen, or is refused", async ({
  page,
  startNode,
}) => {
  const node = await startNode();
  await openCases(node, numbered(2));
  await page.goto(linkTo(node).replace("./", `./account/${FUNDER}`));
  await expect(rows(page)).toHaveCount(2);
  await expectDocketCached(page);
  await openCases(node, ["Opened meanwhile"]);
  expect(await steps.downloadedBy(page, "Export as CSV")).toContain("Opened meanwhile");

  await page.route(node.rpc, (route) => route.abort());
  await button(page, "Export as CSV").click();
  await expect(page.getByText(/^Nothing was exported\. .*could not be reached/)).toBeVisible();
});

test("an idle tab asks once a minute, and a hidden one never", async ({ page, startNode }) => {
  const node = await startNode();
  await page.clock.install();
  await arriveAt(page, node);
  await expectDocketCached(page);
  // Kept in the page, so that the clock cannot run ahead of a request that has only just begun.
  const requests = await page.evaluateHandle((rpc) => {
    const [begun, send] = [[] as Promise<Response>[], fetch];
    window.fetch = (request, options) => {
      const reply = send(request, options);
      if (request === rpc) begun.push(reply);
      return reply;
    };
    return begun;
  }, node.rpc);
  const requestsIn = async (minutes: number): Promise<number> => {
    let answered = 0;
    for (let step = 0; step < minutes * 6; step++) {
      await page.clock.runFor(10_000);
      answered += await requests.evaluate(async (all) => (await Promise.all(all.splice(0))).length);
    }
    return answered;
  };
  // The rounds that arriving began end first.
  await expect.poll(() => requestsIn(1)).toBeGreaterThan(0);
  const idle = await requestsIn(5);
  expect(idle).toBeGreaterThan(0);
  expect(idle).toBeLessThan(10);
  await page.evaluate(() => Object.defineProperty(document, "hidden", { value: true }));
  // A round that began just before the tab was hidden may still be reported.
  expect(await requestsIn(1)).toBeLessThanOrEqual(1);
  expect(await requestsIn(5)).toBe(0);
});
