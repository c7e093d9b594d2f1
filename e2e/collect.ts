// The newcomer's page, one step to a function. The page asks api.github.com itself, so call `github.standIn` first.

import type { Locator, Page } from "@playwright/test";
import { type ChainNode, expect, type GitHub } from "./harness/index.ts";
import { button, field } from "./steps.ts";

/** The page's link, as a comment on an issue gives it. */
export function collectLink(node: ChainNode, login: string, id?: number): string {
  const place = `rpc=${encodeURIComponent(node.rpc)}&contract=${node.contract}`;
  return `./collect/${login}?${id === undefined ? "" : `case=${id}&`}${place}`;
}

export function waiting(page: Page): Locator {
  return page.getByTestId("waiting");
}

/** Follows a link to the page, and trusts its node and contract if they are new to the browser. */
export async function openCollect(page: Page, link: string): Promise<void> {
  await page.goto(link);
  await expect(waiting(page)).toBeVisible();
  const trust = button(page, "Trust this link");
  if (await trust.isVisible()) await trust.click();
}

/** Connects the `TestWallet`, which must have been injected before the page was opened. */
export async function connectWallet(page: Page): Promise<void> {
  await button(page.getByRole("main"), "Connect Test Wallet").click();
  await expect(page.getByText("is connected").first()).toBeVisible();
}

/** Makes a gist of the text on the page, pastes its link, and gives the comment to post. */
export async function makeGist(page: Page, github: GitHub, login: string): Promise<string> {
  const text = await page.getByTestId("gist-text").innerText();
  await field(page, "Link to the gist").fill(github.gist({ owner: login, text }));
  await expect(page.getByText("The gist is right.")).toBeVisible();
  return page.getByTestId("link-comment").innerText();
}

/** Waits until the page has noticed the credit and the fee, and withdraws. The GEN arrives at finalization. */
export async function withdraw(page: Page): Promise<void> {
  await button(page, "Withdraw").click({ timeout: 90_000 });
  const [sign, done] = [button(page, "Sign and send"), page.getByTestId("withdrawn")];
  await expect(sign.or(done)).toBeVisible();
  if (await sign.isVisible()) await sign.click();
  await expect(done).toBeVisible();
}
