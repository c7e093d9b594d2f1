import { defineConfig } from "@playwright/test";
import tests from "../e2e/playwright.config.ts";

export default defineConfig({
  ...tests,
  testMatch: "*.bench.ts",
  outputDir: "../target/bench-results",
  reporter: [["list"], ["./table.ts"]],
  timeout: 900_000,
  expect: { timeout: 300_000 },
});
