// Takes the README's pictures from the built site. `make media` runs it.

import { mkdirSync } from "node:fs";
import sharp from "sharp";
import { expect, test } from "../../e2e/harness/index.ts";
import { fromRoot } from "../../e2e/harness/paths.ts";
import * as steps from "../../e2e/steps.ts";

const FOLDER = fromRoot("docs/media");
mkdirSync(FOLDER, { recursive: true });

test("the docket", async ({ page }) => {
  await page.goto("./");
  await expect(page.locator("[data-row]").first()).toBeVisible();
  await sharp(await page.screenshot())
    .webp({ quality: 85, smartSubsample: true })
    .toFile(`${FOLDER}/docket.webp`);
});

test("the walkthrough", async ({ page }) => {
  const frames: Buffer[] = [];
  const delay: number[] = [];
  /** Does a step, and holds what it leads to for as long as it takes to read. */
  const show = async (milliseconds: number, step: () => Promise<unknown>): Promise<void> => {
    await step();
    await page.mouse.move(0, 0);
    await page.evaluate(() => scrollTo(0, 0));
    frames.push(await page.screenshot());
    delay.push(milliseconds);
  };

  await page.goto("./");
  await show(2000, () => expect(page.locator("[data-row]").first()).toBeVisible());
  await show(1000, () => steps.useBurners(page));
  await show(2000, () => steps.fillCase(page));
  await show(2000, () => steps.button(page, "Seal new case").click());
  await steps.button(page.getByRole("dialog"), "Fund 1 GEN").click();
  await show(1500, () => steps.expectStatus(page, "OPEN"));
  await steps.actAs(page, "Worker");
  await show(1500, () => steps.field(page, "Proof text").fill("done"));
  await show(1500, () => steps.submitText(page));
  await show(3000, () => steps.judge(page));
  const unpaid = await steps.balance(page);
  await show(1200, () => steps.actAs(page, "Creator"));
  await show(1500, () => steps.finalize(page));
  await steps.actAs(page, "Worker");
  await show(3500, () => expect.poll(() => steps.balance(page)).toBeGreaterThan(unpaid));

  await sharp(frames, { join: { animated: true } })
    .webp({ delay, quality: 70, minSize: true })
    .toFile(`${FOLDER}/walkthrough.webp`);
});
