// Reaching a node over HTTP, and reading the frame, the docket and the wire.

import type { Locator, Page } from "@playwright/test";
import { type ChainNode, expect } from "./harness/index.ts";
import { button, goTo, useBurners } from "./steps.ts";

export function linkTo(node: Pick<ChainNode, "rpc" | "contract">): string {
  return `./?rpc=${encodeURIComponent(node.rpc)}&contract=${node.contract}`;
}

/** Opens the app on a node, and makes that node the browser's own. */
export async function arriveAt(page: Page, node: ChainNode): Promise<void> {
  await page.goto(linkTo(node));
  await button(page, "Trust this link").click();
  await expect(statusLine(page)).toContainText("live");
}

/** Opens the app on a node, acting as Creator. */
export async function startOn(page: Page, node: ChainNode): Promise<void> {
  await arriveAt(page, node);
  await useBurners(page);
}

export function statusLine(page: Page): Locator {
  return page.getByRole("contentinfo");
}

export function rows(page: Page): Locator {
  return page.getByRole("list", { name: "Cases" }).getByRole("link");
}

/** Goes to the wire, and gives its transactions, newest first. */
export async function wire(page: Page): Promise<Locator> {
  await goTo(page, "Wire");
  return page.getByRole("list", { name: "Transactions" }).locator("> li");
}

/** The same with every page shown, for a deployment that is uploaded in many pieces. */
export async function wholeWire(page: Page): Promise<Locator> {
  const transactions = await wire(page);
  await expect(transactions.first()).toBeVisible();
  while (await button(page, "Show older").isVisible()) await button(page, "Show older").click();
  return transactions;
}

export function stored(page: Page, key: string): Promise<string | null> {
  return page.evaluate((name) => localStorage.getItem(`proofworks.${name}`), key);
}

/** How many sample cases a new sandbox has. */
export const SAMPLES = 8;
