// Using the app with Tab and Enter alone.

import type { Locator, Page } from "@playwright/test";
import { expect } from "./harness/index.ts";

const MOST_TABS = 150;

/** Fails unless something in view has the focus, and is outlined. */
export async function expectFocusShown(page: Page): Promise<void> {
  const focused = page.locator(":focus");
  await expect(focused).toBeInViewport();
  await expect(focused).not.toHaveCSS("outline-style", "none");
}

export async function tabTo(target: Locator): Promise<void> {
  const page = target.page();
  for (let tabs = 0; tabs < MOST_TABS; tabs++) {
    const key = await target.evaluate((element) => {
      const focused = document.activeElement;
      if (element === focused) return undefined;
      const place = focused?.compareDocumentPosition(element) ?? 0;
      return place & Node.DOCUMENT_POSITION_FOLLOWING ? "Tab" : "Shift+Tab";
    });
    if (!key) return expectFocusShown(page);
    await page.keyboard.press(key);
  }
  throw new Error(`Tab does not reach ${target}`);
}

export async function press(target: Locator): Promise<void> {
  await expect(target).toBeEnabled();
  await tabTo(target);
  await target.page().keyboard.press("Enter");
}

/** Replaces a field's text. */
export async function type(target: Locator, text: string): Promise<void> {
  await tabTo(target);
  await target.page().keyboard.press("ControlOrMeta+A");
  await target.page().keyboard.insertText(text);
}
