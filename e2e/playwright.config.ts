import { defineConfig } from "@playwright/test";
import { launchOptions } from "./harness/browser.ts";

export default defineConfig({
  testMatch: "*.spec.ts",
  outputDir: "../target/e2e-results",
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  workers: 1,
  // Limits are generous because tests wait for conditions, and CI machines are slow.
  timeout: 180_000,
  expect: { timeout: 30_000 },
  use: {
    launchOptions,
    actionTimeout: 30_000,
    viewport: { width: 1440, height: 900 },
    screenshot: "only-on-failure",
  },
});
