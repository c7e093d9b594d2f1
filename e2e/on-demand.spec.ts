import { readdirSync, readFileSync } from "node:fs";
import { rows, wire } from "./frame.ts";
import { expect, expectAccessible, test } from "./harness/index.ts";
import { siteFolder } from "./harness/paths.ts";
import * as steps from "./steps.ts";
import { button, field, goTo } from "./steps.ts";

const PART = /\/(split|chunk)_\w+\.wasm$/;
const MISSING = "Part of the app could not be downloaded";

test("the docket loads without the other screens or the signer", async ({ page }) => {
  const parts: string[] = [];
  page.on("request", (request) => PART.test(request.url()) && parts.push(request.url()));
  const first = page.waitForResponse(/app_bg\.wasm$/);
  await page.goto("./");
  await expect(rows(page).first()).toBeVisible();
  await page.waitForLoadState("networkidle");
  expect(parts).toEqual([]);

  const module = await (await first).body();
  const files = readdirSync(siteFolder, { encoding: "utf8", recursive: true });
  const later = Buffer.concat(
    files.filter((file) => PART.test(file)).map((file) => readFileSync(`${siteFolder}/${file}`)),
  );
  expect(module.includes("Needs my action")).toBe(true);
  for (const words of [
    "Seal new case",
    "Finalize payout",
    "Link the account",
    "Export as CSV",
    "Collect your pay",
    "Open bounties",
    "eth_sendRawTransaction",
  ]) {
    expect([module.includes(words), later.includes(words)], words).toEqual([false, true]);
  }
});

test("after the visitor's first move, the whole first visit works without the site", async ({
  page,
}) => {
  await page.goto("./");
  await expect(rows(page).first()).toBeVisible();
  const files = readdirSync(siteFolder, { encoding: "utf8", recursive: true });
  const finished = new Set<string>();
  page.on("requestfinished", (request) => PART.test(request.url()) && finished.add(request.url()));
  await page.mouse.move(200, 200);
  await expect.poll(() => finished.size).toBe(files.filter((file) => PART.test(file)).length);

  await page.route(PART, (route) => route.abort());
  await steps.useBurners(page);
  await steps.sealCase(page);
  for (const screen of ["Jury", "Account", "Wire", "Settings"]) {
    await goTo(page, screen);
    await expect(page).toHaveTitle(new RegExp(screen));
  }
});

test("a screen that cannot be downloaded says so, and opens on another try", async ({ page }) => {
  await page.route(PART, (route) => route.fulfill({ status: 404, body: "Not found" }));
  await page.goto("./case/1");
  await expect(page.getByRole("alert")).toContainText(MISSING);
  await expectAccessible(page);
  await page.unroute(PART);
  await button(page, "Try again").click();
  await expect(page.getByTestId("status")).toBeVisible();
});

test("a link to a place in a screen arrives there, though the screen comes later", async ({
  page,
}) => {
  await page.setViewportSize({ width: 390, height: 500 });
  await page.goto("./settings#wallet");
  await expect(steps.panel(page, "Wallet")).toBeInViewport();
});

test("without the signer nothing is sent, and the form keeps what was typed", async ({ page }) => {
  const signer = /split_signer\.wasm$/;
  await page.route(signer, (route) => route.abort());
  await steps.start(page);
  await steps.fillCase(page, { title: "Kept through a failure" });
  await button(page, "Seal new case").click();
  await button(page.getByRole("dialog"), /^Fund .* GEN$/).click();
  await expect(page.getByText(MISSING)).toBeVisible();
  await expect(field(page, "Title")).toHaveValue("Kept through a failure");

  await page.unroute(signer);
  await button(page.getByRole("dialog"), /^Fund .* GEN$/).click();
  await steps.expectStatus(page, "OPEN");
  await expect(await wire(page)).toHaveCount(1);
});
