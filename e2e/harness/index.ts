import { AxeBuilder } from "@axe-core/playwright";
import { test as base, expect, type Page } from "@playwright/test";
import { watchForOffences } from "./browser.ts";
import { Codeberg, GitLab } from "./forges.ts";
import { type HostedFunction, launchFunction } from "./functions.ts";
import { GitHub } from "./github.ts";
import { addJitter } from "./jitter.ts";
import { type Model, startModel } from "./model.ts";
import { type ChainNode, launchNode } from "./node.ts";
import { forward, type Server, serve } from "./server.ts";
import { pagesSite, SUB_PATH, vercelSite } from "./site.ts";

export type { ChainNode, Codeberg, GitHub, GitLab, Model };
export { expect };

interface Fixtures {
  /** How the site is served. Choose with `test.use({ hosting: "pages" })`. */
  hosting: "vercel" | "pages";
  /** The served site. It is the base URL: open pages by relative path, as in `page.goto("./")`. */
  site: Server;
  /** Loopback GitHub, which the site's proxy and every node are pointed at. */
  github: GitHub;
  /** The same for the other two forges. */
  gitlab: GitLab;
  codeberg: Codeberg;
  model: Model;
  /** Starts `proofworks node` with further arguments, and stops it after the test. */
  startNode: (...args: string[]) => Promise<ChainNode>;
  /** Outside requests, CSP violations and uncaught errors. Any left in it fail the test. */
  offences: string[];
}

export const test = base.extend<Fixtures>({
  hosting: ["vercel", { option: true }],

  site: async ({ hosting, github, gitlab, codeberg }, use, info) => {
    let proxy: Promise<HostedFunction> | undefined;
    const site = await serve(
      hosting === "pages"
        ? pagesSite(info.outputPath())
        : vercelSite(async (request) => {
            proxy ??= launchFunction("github", {
              GITHUB_API_URL: github.url,
              GITLAB_URL: gitlab.url,
              CODEBERG_URL: codeberg.url,
            });
            return forward(request, (await proxy).url);
          }),
    );
    await use(site);
    await site.stop();
    await (await proxy)?.stop();
  },

  baseURL: ({ site, hosting }, use) => use(site.url + (hosting === "pages" ? SUB_PATH : "/")),

  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads dependencies from this pattern.
  github: async ({}, use) => {
    const github = await new GitHub().start();
    await use(github);
    await github.stop();
  },

  // biome-ignore lint/correctness/noEmptyPattern: as above.
  gitlab: async ({}, use) => {
    const gitlab = await new GitLab().start();
    await use(gitlab);
    await gitlab.stop();
  },

  // biome-ignore lint/correctness/noEmptyPattern: as above.
  codeberg: async ({}, use) => {
    const codeberg = await new Codeberg().start();
    await use(codeberg);
    await codeberg.stop();
  },

  // biome-ignore lint/correctness/noEmptyPattern: as above.
  model: async ({}, use) => {
    const model = await startModel();
    await use(model);
    await model.stop();
  },

  startNode: async ({ github, gitlab, codeberg }, use) => {
    const nodes: ChainNode[] = [];
    await use(async (...args) => {
      const others = ["--gitlab", gitlab.url, "--codeberg", codeberg.url];
      const node = await launchNode(["--github", github.url, ...others, ...args]);
      nodes.push(node);
      return node;
    });
    await Promise.all(nodes.map((node) => node.stop()));
  },

  // biome-ignore lint/correctness/noEmptyPattern: as above.
  offences: async ({}, use) => {
    const offences: string[] = [];
    await use(offences);
    expect(offences, "what the page must never do").toEqual([]);
  },

  context: async ({ context, offences }, use, { title, repeatEachIndex }) => {
    await watchForOffences(context, offences);
    const seed = process.env.JITTER_SEED;
    if (seed) await addJitter(context, `${seed} ${repeatEachIndex} ${title}`);
    await use(context);
  },
});

/** Fails on any violation of WCAG 2.2 AA that axe finds in the page as it stands. */
export async function expectAccessible(page: Page): Promise<void> {
  const tags = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"];
  const { violations } = await new AxeBuilder({ page }).withTags(tags).analyze();
  const found = violations.map(({ id, nodes }) => `${id}: ${nodes.map((n) => n.html).join(" ")}`);
  expect(found).toEqual([]);
}

/** Fails if the page, or a dialog on it, scrolls sideways. */
export async function expectFits(page: Page): Promise<void> {
  const excess = await page
    .locator("html, dialog[open]")
    .evaluateAll((boxes) => Math.max(...boxes.map((box) => box.scrollWidth - box.clientWidth)));
  expect(excess).toBeLessThanOrEqual(0);
}
