import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, extname, join } from "node:path";
import { brotliCompressSync } from "node:zlib";
import { type Browser, expect } from "@playwright/test";
import { fromRoot, siteFolder } from "../e2e/harness/paths.ts";
import { baselineScript, inNewProfile, report, test, whole } from "./fixtures.ts";

function brotliKilobytes(bytes: Buffer): number {
  return Math.min(bytes.length, brotliCompressSync(bytes).length) / 1000;
}

/** The site's files, but for the sandbox's, that a new profile asks for until `selector` shows. */
function filesFor(browser: Browser, url: string, selector: string): Promise<string[]> {
  return inNewProfile(browser, async (page) => {
    const files = new Set<string>();
    page.on("request", (request) => {
      const { origin, pathname } = new URL(request.url());
      if (url.startsWith(origin) && !pathname.startsWith("/sandbox-worker"))
        files.add(extname(pathname) ? pathname : "index.html");
    });
    await page.goto(url);
    await expect(page.locator(selector).first()).toBeVisible();
    await page.waitForLoadState("networkidle");
    return [...files];
  });
}

function kilobytesOf(files: string[]): number {
  return files.reduce(
    (sum, file) => sum + brotliKilobytes(readFileSync(join(siteFolder, file))),
    0,
  );
}

test("first load", async ({ browser, app, chainOf, relayTo }) => {
  const { query } = await relayTo(await chainOf(1000));
  const files = await filesFor(browser, app + query, "[data-row]");
  const total = kilobytesOf(files);
  const byType = ["wasm", "woff2", "js", "html", "svg"].map(
    (type) => `${type} ${whole(kilobytesOf(files.filter((file) => file.endsWith(type))))}`,
  );
  report({
    measure: "First load of the docket with brotli, on a node",
    target: "at most 200 KB",
    result: `${whole(total)} KB (${byType.join(", ")})`,
    baseline: `${whole(brotliKilobytes(baselineScript()))} KB for the baseline's script alone`,
    holds: total <= 200,
  });

  // Only a description that is on screen asks for files that the page has not preloaded.
  const described = await filesFor(browser, `${app}case/1${query}`, ".markdown");
  const { parts: preloaded } = JSON.parse(
    /id="head-start">(.*)<\/template>/.exec(
      readFileSync(join(siteFolder, "index.html"), "utf8"),
    )?.[1] ?? "",
  );
  const folder = dirname(files.find((file) => file.endsWith(".wasm")) ?? "");
  const forEntries: string[] = preloaded.entries.map((name: string) => join(folder, name));
  const forCase = described.filter(
    (file) =>
      !/(split|chunk)_\w+\.wasm$/.test(file) ||
      preloaded.case.includes(basename(file)) ||
      forEntries.includes(file),
  );
  report({
    measure: "The same from a link to a case",
    target: "at most 260 KB",
    result: `${whole(kilobytesOf(forCase))} KB, and ${whole(kilobytesOf(described))} KB with its Markdown drawn`,
    baseline: `${whole(total)} KB for the docket`,
    holds: kilobytesOf(forCase) <= 260,
  });
  const forEntered = kilobytesOf([...new Set([...forCase, ...forEntries])]);
  report({
    measure: "The same if the case has entries",
    target: "at most 260 KB",
    result: `${whole(forEntered)} KB`,
    baseline: `${whole(kilobytesOf(forCase))} KB with none`,
    holds: forEntered <= 260,
  });

  const onSandbox = await filesFor(browser, app, "[data-row]");
  const parts = readdirSync(join(siteFolder, folder)).map((name) => join(folder, name));
  report({
    measure: "The docket on the browser's sandbox, without its worker; and every part",
    target: "at most 300 KB; none",
    result: `${whole(kilobytesOf(onSandbox))} KB; ${whole(kilobytesOf([...new Set([...files, ...parts])]))} KB`,
    baseline: "none",
    holds: kilobytesOf(onSandbox) <= 300,
  });
});

test("first paint", async ({ page, app }) => {
  let paintedFirst = false;
  await page.route("**/app_bg.wasm", async (route) => {
    const painted = page.waitForFunction(
      () => performance.getEntriesByName("first-contentful-paint").length,
    );
    paintedFirst = await painted.then(Boolean, () => false);
    await route.continue();
  });
  await page.goto(app, { waitUntil: "commit" });
  await expect(page.locator("[data-row]").first()).toBeVisible();
  report({
    measure: "The frame paints while the wasm is held back",
    target: "yes",
    result: paintedFirst ? "yes" : "no",
    baseline: "none",
    holds: paintedFirst,
  });
});

interface Growth {
  after: string;
  before: string;
  limit: number;
}

const GROWTHS: Record<string, Growth> = {
  cases: { after: "at 10,000 cases", before: "at 1,000", limit: 1.2 },
  entries: { after: "with 1,000 entries", before: "with 2", limit: 1.2 },
  roster: { after: "with 50 jurors", before: "with 4", limit: 3 },
  limits: { after: "on a case at every limit", before: "on a small one", limit: 3 },
};

test("contract", () => {
  const kilobytes = statSync(join(siteFolder, "contract.wasm")).size / 1000;
  report({
    measure: "Contract size",
    target: "at most 320 KB",
    result: `${whole(kilobytes)} KB`,
    baseline: "none",
    holds: kilobytes <= 320,
  });
  const costs = execFileSync(fromRoot("target/release/fuel"), { encoding: "utf8" });
  for (const line of costs.trim().split("\n")) {
    const [growth = "", operation, small, large] = line.split("\t");
    const { after, before, limit } = GROWTHS[growth] as Growth;
    const times = Number(large) / Number(small);
    report({
      measure: `Fuel ${after}: ${operation}`,
      target: `within ${limit} times`,
      result: `${whole(Number(large))}, ${times.toFixed(2)} times`,
      baseline: `${whole(Number(small))} ${before}`,
      holds: times <= limit,
    });
  }
});
