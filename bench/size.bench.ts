import { execFileSync } from "node:child_process";
import { readFileSync, statSync } from "node:fs";
import { extname, join } from "node:path";
import { brotliCompressSync } from "node:zlib";
import { expect } from "@playwright/test";
import { fromRoot, siteFolder } from "../e2e/harness/paths.ts";
import { baselineScript, report, test, whole } from "./fixtures.ts";

function brotliKilobytes(bytes: Buffer): number {
  return Math.min(bytes.length, brotliCompressSync(bytes).length) / 1000;
}

test("first load", async ({ page, app, chainOf, relayTo }) => {
  const { query } = await relayTo(await chainOf(1000));
  const files = new Set<string>();
  page.on("request", (request) => {
    if (request.url().startsWith(app))
      files.add(new URL(request.url()).pathname.slice(1) || "index.html");
  });
  let paintedFirst = false;
  await page.route("**/*.wasm", async (route) => {
    const painted = page.waitForFunction(
      () => performance.getEntriesByName("first-contentful-paint").length,
    );
    paintedFirst = await painted.then(Boolean, () => false);
    await route.continue();
  });
  await page.goto(app + query, { waitUntil: "commit" });
  await expect(page.locator("[data-row]").first()).toBeVisible();
  await page.waitForLoadState("networkidle");

  const byType = new Map<string, number>();
  for (const file of files) {
    const type = extname(file).slice(1);
    byType.set(
      type,
      (byType.get(type) ?? 0) + brotliKilobytes(readFileSync(join(siteFolder, file))),
    );
  }
  const total = [...byType.values()].reduce((sum, size) => sum + size);
  const parts = [...byType]
    .sort(([, a], [, b]) => b - a)
    .map(([type, size]) => `${type} ${whole(size)}`);
  report({
    measure: "First load with brotli, without the sandbox",
    target: "at most 300 KB, ideally 150",
    result: `${whole(total)} KB (${parts.join(", ")})`,
    baseline: `${whole(brotliKilobytes(baselineScript()))} KB for the baseline's script alone`,
    holds: total <= 300,
  });
  report({
    measure: "The frame paints while the wasm is held back",
    target: "yes",
    result: paintedFirst ? "yes" : "no",
    baseline: "none",
    holds: paintedFirst,
  });
});

test("contract", () => {
  const kilobytes = statSync(join(siteFolder, "contract.wasm")).size / 1000;
  report({
    measure: "Contract size",
    target: "at most 200 KB",
    result: `${whole(kilobytes)} KB`,
    baseline: "none",
    holds: kilobytes <= 200,
  });
  const costs = execFileSync(fromRoot("target/release/fuel"), { encoding: "utf8" });
  for (const [operation, small, large] of costs
    .trim()
    .split("\n")
    .map((line) => line.split("\t"))) {
    const growth = Number(large) / Number(small);
    report({
      measure: `Fuel at 10,000 cases: ${operation}`,
      target: "within 1.2 times",
      result: `${whole(Number(large))}, ${growth.toFixed(2)} times`,
      baseline: `${whole(Number(small))} at 1,000`,
      holds: growth <= 1.2,
    });
  }
});
