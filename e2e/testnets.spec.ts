import { startOn } from "./frame.ts";
import { launchFunction } from "./harness/functions.ts";
import { type ChainNode, expect, test } from "./harness/index.ts";
import { serve, withCors } from "./harness/server.ts";
import { button, field, fillCase, goTo, panel } from "./steps.ts";
import { TestWallet } from "./wallet.ts";

/** The node as a real testnet's would be, without the methods by which a sandbox describes itself. */
function disguise(node: ChainNode) {
  return serve(
    withCors(async ({ body }) => {
      const reply = await fetch(node.rpc, {
        method: "POST",
        body: body.replaceAll("sandbox_", "absent_"),
      });
      return { headers: { "content-type": "application/json" }, body: await reply.text() };
    }),
  );
}

test("a custom testnet is used only once its AddressManager is given", async ({
  page,
  startNode,
}) => {
  const node = await startNode("--kind", "testnet", "--no-rate-limits");
  const { addressManager } = await node.call<{ addressManager: string }>("sandbox_info");
  const host = await disguise(node);
  await page.goto(`./settings?rpc=${encodeURIComponent(host.url)}&contract=${node.contract}`);
  await expect(page.getByText("Give that testnet's AddressManager").first()).toBeVisible();
  await field(page, "AddressManager").fill(` ${addressManager.toLowerCase()} `);
  await button(panel(page, "Network"), "Connect").click();
  await page.waitForURL((url) => url.pathname === "/");
  await goTo(page, "Settings");
  await expect(panel(page, "Network")).toContainText("testnet, protocol v0.6");
  await expect(field(page, "AddressManager")).toHaveValue(addressManager);
  await expect(panel(page, "Network")).not.toContainText("can replace its code");

  for (const [manager, message] of [
    ["", "unavailable"],
    [addressManager, "no such case"],
  ]) {
    const badge = await launchFunction("badge", {
      PROOFWORKS_RPC: host.url,
      PROOFWORKS_ADDRESS_MANAGER: manager,
      PROOFWORKS_CONTRACT: node.contract,
    });
    const reply = await fetch(`${badge.url}/api/badge?contract=${node.contract}&case=1`);
    const picture = await reply.text();
    await badge.stop();
    expect(picture).toContain(`bounty: ${message}`);
  }
  await host.stop();
});

test("a wallet on another chain with the same id is not asked to sign", async ({
  page,
  startNode,
}) => {
  const node = await startNode("--kind", "testnet", "--no-rate-limits");
  const wallet = await TestWallet.inject(page, node);
  wallet.isOnNamesake = true;
  await startOn(page, node);
  await goTo(page, "Settings");
  await button(page, "Connect Test Wallet").click();
  await fillCase(page);
  await button(page, "Seal new case").click();
  await button(page, "Fund 1 GEN").click();
  await button(page, "Sign and send").click();
  await expect(page.getByText("another chain that also has the id 4221").first()).toBeVisible();
  expect(wallet.signatures).toBe(0);
});

test("Settings says who can replace the code on a Studio", async ({ page, startNode }) => {
  await startOn(page, await startNode("--kind", "studio", "--no-rate-limits"));
  await goTo(page, "Settings");
  await expect(panel(page, "Network")).toContainText("can replace its code");
});
