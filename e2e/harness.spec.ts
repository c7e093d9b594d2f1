import { expect, test } from "./harness/index.ts";

// The other tests are only as good as these guards, so each guard is shown to fire.

test("a request to an unlisted host is aborted and recorded", async ({ page, site, offences }) => {
  // The test's own server, under a name that the guard does not know.
  const unlisted = `http://unlisted.localhost:${new URL(site.url).port}/`;
  await expect(page.goto(unlisted)).rejects.toThrow();
  expect(offences.splice(0)).toEqual([`request to ${unlisted}`]);
  expect(site.requests).toEqual([]);
});

for (const hosting of ["vercel", "pages"] as const) {
  test.describe(`on ${hosting}`, () => {
    test.use({ hosting });

    test("an inline script is blocked by the policy and recorded", async ({ page, offences }) => {
      await page.goto("./");
      await page.evaluate(() => {
        const script = document.createElement("script");
        script.textContent = "document.body.dataset.injected = 'yes'";
        document.body.append(script);
      });
      await expect.poll(() => offences.splice(0).join()).toContain("Content Security Policy");
      await expect(page.locator("body")).not.toHaveAttribute("data-injected");
    });
  });
}
