import { readFileSync } from "node:fs";
import { expect, test } from "./harness/index.ts";
import { fromRoot, siteFolder } from "./harness/paths.ts";
import { SUB_PATH } from "./harness/site.ts";
import { expectStatus, field, walkthrough } from "./steps.ts";

const ISSUE = { repo: "octo/widgets", number: 7, title: "Stop the rattle" };

for (const hosting of ["vercel", "pages"] as const) {
  test.describe(`on ${hosting}`, () => {
    test.use({ hosting });

    test("the walkthrough passes, and a link to its case works", async ({ page, site }) => {
      const { paid } = await walkthrough(page);
      await page.goto(`./case/${paid}`);
      await expectStatus(page, "PAID");

      const base = hosting === "pages" ? SUB_PATH : "/";
      const links = await page
        .locator("a[href]")
        .evaluateAll((all: HTMLAnchorElement[]) => all.map(({ href }) => href));
      const own = [...links, ...site.requests.map(({ url }) => url.href)];
      expect(
        own.filter((url) => url.startsWith(site.url) && !url.startsWith(site.url + base)),
      ).toEqual([]);
    });

    test("the URL follows each change to the docket's search", async ({ page }) => {
      await page.goto("./");
      for (const words of ["a", "add"]) {
        await field(page, "Search cases").fill(words);
        await expect(page).toHaveURL((url) => url.search === `?q=${words}`);
      }
      await page.reload();
      await expect(field(page, "Search cases")).toHaveValue("add");
    });

    test("the docket can be reloaded after a key has led to it", async ({ page }) => {
      await page.goto("./wire");
      await expect(page.getByRole("link", { name: "Wire" })).toHaveAttribute(
        "aria-current",
        "page",
      );
      await page.keyboard.press("1");
      await expect(field(page, "Search cases")).toBeVisible();
      await page.reload();
      await expect(field(page, "Search cases")).toBeVisible();
    });

    test("an issue is read through the proxy only where there is one", async ({
      page,
      site,
      github,
      context,
    }) => {
      if (hosting === "pages") await github.standIn(context);
      await page.goto(`./new?issue=${encodeURIComponent(github.issue(ISSUE))}`);
      await expect(field(page, "Title")).toHaveValue(ISSUE.title);
      const proxied = site.requests.some(({ url }) => url.pathname.endsWith("/api/github"));
      expect(proxied).toBe(hosting === "vercel");
    });
  });
}

test("only the first load's files with a hash in their path are cached for good", async ({
  page,
  request,
}) => {
  const loaded = page.waitForResponse(/app_bg\.wasm$/);
  await page.goto("./");
  expect((await loaded).headers()).toMatchObject({
    "content-type": "application/wasm",
    "cache-control": expect.stringContaining("immutable"),
  });
  for (const path of ["./", "./case/1", "./contract.wasm", "./sandbox-worker_bg.wasm"]) {
    const response = await request.get(path);
    expect([response.status(), response.headers()["cache-control"]], path).toEqual([
      200,
      undefined,
    ]);
  }
  // An old tab may ask for a part of a build that a rollback will bring back.
  const missing = await request.get("./app-0123456789abcdef/split_case.wasm");
  expect([missing.status(), missing.headers()["cache-control"]]).toEqual([404, undefined]);
});

test("the site carries the committed contract", () => {
  const [served, committed] = [siteFolder, fromRoot("crates/onchain/artifacts")].map((folder) =>
    readFileSync(`${folder}/contract.wasm`),
  );
  expect(served.equals(committed)).toBe(true);
});
