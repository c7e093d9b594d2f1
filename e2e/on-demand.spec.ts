import { readdirSync, readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { openCases } from "./cases.ts";
import { linkTo, rows, wire } from "./frame.ts";
import { expect, expectAccessible, test } from "./harness/index.ts";
import { siteFolder } from "./harness/paths.ts";
import * as steps from "./steps.ts";
import { button, field, goTo } from "./steps.ts";

const PART = /\/(split|chunk)_\w+\.wasm$/;
const MISSING = "Part of the app could not be downloaded";

function partFiles(): string[] {
  const files = readdirSync(siteFolder, { encoding: "utf8", recursive: true });
  return files.filter((file) => PART.test(file));
}

/** Holds the app's first module back, and gives the way to let it through. */
async function holdApp(page: Page): Promise<() => void> {
  let release = (): void => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  await page.route(/app_bg\.wasm$/, (route) => released.then(() => route.continue()));
  return release;
}

const LATER = [
  "Seal new case",
  "Finalize payout",
  "Find an entry",
  "Check before submitting",
  "The exact text that the judge reads",
  "Link the account",
  "Export as CSV",
  "Collect your pay",
  "Open bounties",
  "Copy a link to this view",
  "eth_sendRawTransaction",
  "team_member1",
  "There is no case with this number",
  "Earlier hearings",
  "The page of ",
  "eth_requestAccounts",
  "CounterClockwiseContourIntegral",
];

for (const [path, shown, absent] of [
  ["./", "Needs my action", "Who gets what"],
  ["./case/1", "Who gets what", "Needs my action"],
]) {
  test(`${path} asks for its own code at once, and for nothing that it does not show`, async ({
    page,
    startNode,
  }) => {
    const node = await startNode();
    await openCases(node, ["A plain case"]);
    const asked: string[] = [];
    page.on(
      "request",
      (it) => it.url().endsWith(".wasm") && asked.push(new URL(it.url()).pathname),
    );
    const release = await holdApp(page);
    await page.goto(linkTo(node).replace("./", path), { waitUntil: "domcontentloaded" });
    await page.waitForFunction(() => document.querySelector("link[href*=split_]"));
    const preloaded = await page.locator("link[href$='.wasm']").count();
    release();
    await expect(page.getByText("A plain case").first()).toBeVisible();
    await page.waitForLoadState("networkidle");
    expect(asked).toHaveLength(preloaded);

    const joined = (files: string[]): Buffer =>
      Buffer.concat(files.map((file) => readFileSync(`${siteFolder}/${file}`)));
    const [first, parts] = [joined(asked), joined(partFiles())];
    expect(first.includes(shown)).toBe(true);
    for (const words of [absent, ...LATER]) {
      expect([first.includes(words), parts.includes(words)], words).toEqual([false, true]);
    }
  });
}

for (const kind of ["sandbox", "legacy-studio", "studio"]) {
  test(`the docket is read from a ${kind} node before the app is there, and only once`, async ({
    page,
    startNode,
  }) => {
    const node = await startNode("--kind", kind, "--no-rate-limits");
    await openCases(node, ["Read early"]);
    const sent: string[] = [];
    page.on("request", (it) => it.method() === "POST" && sent.push(it.postData() ?? ""));
    const release = await holdApp(page);
    await page.goto(linkTo(node), { waitUntil: "domcontentloaded" });
    await expect
      .poll(() => sent)
      .toEqual([expect.stringContaining("eth_chainId"), expect.stringContaining("gen_call")]);
    release();
    await expect(rows(page)).toHaveText([/Read early/]);
    await page.waitForLoadState("networkidle");
    expect(sent.slice(2).filter((body) => /eth_chainId|gen_call/.test(body))).toEqual([]);
  });
}

test("an early request that fails is made again by the app", async ({ page, startNode }) => {
  const node = await startNode();
  await openCases(node, ["Read late"]);
  await node.call("sandbox_setFaults", [{ fault: "502", method: "gen_call", times: 1 }]);
  await page.goto(linkTo(node));
  await expect(rows(page)).toHaveText([/Read late/]);
});

test("without its reader a description shows as written, and a form says what is missing", async ({
  page,
}) => {
  await steps.start(page);
  await steps.sealCase(page, { description: "Make it **bold**" });
  await expect(steps.panel(page, "Description").locator("strong")).toHaveText("bold");
  const parts = /split_(markdown|forms)\.wasm$/;
  await page.route(parts, (route) => route.abort());
  await page.reload();
  await steps.actAs(page, "Worker");
  await expect(steps.panel(page, "Description")).toContainText("Make it **bold**");
  await expect(steps.panel(page, "Next step")).toContainText(MISSING);
  await page.unroute(parts);
  await button(page, "Try again").click();
  await steps.submitText(page);
});

test("without the search's code the docket lists no row as a match, and tries again", async ({
  page,
}) => {
  const part = /split_dialogs\.wasm$/;
  await page.route(part, (route) => route.abort());
  await page.goto("./");
  await expect(rows(page).first()).toBeVisible();
  await field(page, "Search cases").fill("#1");
  await expect(page.getByRole("alert")).toContainText(MISSING);
  await expect(rows(page)).toHaveCount(0);
  await page.unroute(part);
  await button(page, "Try again").click();
  await expect(rows(page)).toHaveCount(1);
});

test("a refused read gets its sentence, though those come later", async ({ page, startNode }) => {
  await page.goto(linkTo(await startNode()).replace("./", "./case/99"));
  await expect(page.getByRole("alert")).toContainText("There is no case with this number.");
});

test("after the visitor's first move, the whole first visit works without the site", async ({
  page,
}) => {
  const finished = new Set<string>();
  page.on("requestfinished", (request) => PART.test(request.url()) && finished.add(request.url()));
  await page.goto("./");
  await expect(rows(page).first()).toBeVisible();
  await page.mouse.move(200, 200);
  await expect.poll(() => finished.size).toBe(partFiles().length);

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
