import { defineConfig } from "@playwright/test";
import tests from "../../e2e/playwright.config.ts";

export default defineConfig({
  ...tests,
  testMatch: "capture.ts",
  outputDir: "../../target/media-results",
  // A still background is what keeps the recording small.
  use: { ...tests.use, contextOptions: { reducedMotion: "reduce" } },
});
