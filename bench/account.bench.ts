import { expect } from "@playwright/test";
import { generatePrivateKey } from "viem/accounts";
import { person } from "./chain.ts";
import { run } from "./command.ts";
import { report, test, whole } from "./fixtures.ts";

test("one account's cases", async ({ page, app, chainOf, relayTo }, info) => {
  const node = await chainOf(10_000);
  const [screen, command] = [await relayTo(node), await relayTo(node)];
  await page.goto(`${app}account/${person("funder 7")}${screen.query}`);
  await expect(page.getByText("10 of 50")).toBeVisible();
  await page.waitForLoadState("networkidle");
  const onScreen = screen.traffic.bytes;

  await run(["list", "--needs-me"], {
    PROOFWORKS_RPC: `${command.url}/api`,
    PROOFWORKS_KEY: generatePrivateKey(),
    PROOFWORKS_HOME: info.outputPath("home"),
  });
  report({
    measure: "Read by the Account screen with 50 cases of 10,000, and by a first `list --needs-me`",
    target: "only that account's cases",
    result: `${whole(onScreen / 1000)} KB and ${whole(command.traffic.bytes / 1000)} KB`,
    baseline: "0.1.0: the whole docket, 7.4 MB",
    // The newest 60 rows always come, and the screen reads a ledger too.
    holds: Math.max(onScreen, command.traffic.bytes) < 200_000,
  });

  await page.getByRole("link", { name: "Docket", exact: true }).click();
  await expect(page.getByText(/^10000 cases$/)).toBeVisible();
});
