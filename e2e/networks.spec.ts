import type { Page } from "@playwright/test";
import { linkTo, rows, SAMPLES, startOn, statusLine, wholeWire, wire } from "./frame.ts";
import { read } from "./harness/escrow.ts";
import { expect, expectAccessible, test } from "./harness/index.ts";
import { serve, withCors } from "./harness/server.ts";
import { readShared } from "./harness/shared.ts";
import * as steps from "./steps.ts";
import { button, field, goTo, panel } from "./steps.ts";
import { TestWallet } from "./wallet.ts";

async function expectAllDone(page: Page, count: number): Promise<void> {
  await expect((await wire(page)).locator("h3 .tag")).toHaveText(Array(count).fill("done"));
}

for (const kind of ["legacy-studio", "studio", "testnet"]) {
  // A Studio counts requests by the minute, which a script uses up far sooner than a person.
  const options = ["--kind", kind, ...(kind === "testnet" ? [] : ["--no-rate-limits"])];

  test(`burners pay one case and refund another on a ${kind} node`, async ({ page, startNode }) => {
    const node = await startNode(...options);
    await startOn(page, node);
    await steps.payThenRefund(page);
    await expectAllDone(page, 8);
    expect(await node.call("eth_getBalance", node.contract, "latest")).toBe("0x0");
  });

  test(`a wallet pays one case and refunds another on a ${kind} node`, async ({
    page,
    startNode,
  }) => {
    const node = await startNode(...options);
    const wallet = await TestWallet.inject(page, node);
    await startOn(page, node);
    await goTo(page, "Settings");
    await button(page, "Connect Test Wallet").click();
    await steps.payThenRefund(page, { creator: "Wallet", worker: "Worker" });

    // The refund is withdrawn as part of the same action. A click elsewhere as its dialog opens would close that.
    await steps.keepAgreeing(page, button(page, "Sign and send"));
    await expect(statusLine(page)).toContainText(/Withdraw.* done/);
    await expectAllDone(page, 8);
    expect(wallet.signatures).toBe(5);
    expect(wallet.calls).toContain("wallet_addEthereumChain");
    expect(await node.call("eth_getBalance", node.contract, "latest")).toBe("0x0");
  });
}

for (const kind of ["sandbox", "legacy-studio", "studio", "testnet"]) {
  test(`the worker finalizes after the window and is paid on a ${kind} node`, async ({
    page,
    startNode,
  }) => {
    await startOn(page, await startNode("--kind", kind, "--no-rate-limits"));
    await steps.sealCase(page);
    await steps.actAs(page, "Worker");
    await steps.submitText(page);
    await steps.judge(page);
    const unpaid = await steps.balance(page);
    await steps.moveClock(page, "+7 days");
    await steps.finalize(page);
    await steps.expectStatus(page, "PAID");
    await expect.poll(() => steps.balance(page), { timeout: 60_000 }).toBeGreaterThan(unpaid);
    await expectAllDone(page, 5);
  });
}

test("the fee is shown before signing, and backing out sends nothing", async ({
  page,
  startNode,
}) => {
  const node = await startNode("--kind", "studio");
  await startOn(page, node);
  await steps.fillCase(page);
  await button(page, "Seal new case").click();
  await button(page, "Fund 1 GEN").click();
  await expect(page.getByRole("dialog", { name: "Sign this?" })).toContainText(
    /Fee deposit0\.\d+ GEN.*Leaves the account1\.\d+ GEN/,
  );
  await page.keyboard.press("Escape");
  await button(page.getByRole("dialog", { name: "Seal this case?" }), "Back").click();
  await expect(await wire(page)).toHaveCount(0);
  expect(await read(node, "get_task_count")).toBe(0);
});

test("a link to an unfamiliar node is named, signs nothing unasked and changes no setting", async ({
  page,
  startNode,
}) => {
  const node = await startNode();
  await page.goto(linkTo(node));
  const warning = page.getByText("A link pointed this tab at");
  await expect(warning).toContainText(`contract ${node.contract} on ${node.rpc}`);
  await expectAccessible(page);
  await steps.useBurners(page);
  await steps.fillCase(page);
  await page.reload();
  await button(page, "Seal new case").click();
  await button(page, "Fund 1 GEN").click();
  await button(page.getByRole("dialog", { name: "Trust this link?" }), "Back").click();
  await button(page.getByRole("dialog", { name: "Seal this case?" }), "Back").click();
  expect(await read(node, "get_task_count")).toBe(0);

  await button(page, "Leave it").click();
  await expect(statusLine(page).getByRole("link")).toHaveText("Sandbox");
  await expect(warning).toBeHidden();
});

test("a model's key goes to no node that is not trusted, and is not left for the next address", async ({
  page,
  model,
  startNode,
}) => {
  const node = await startNode();
  await page.goto(linkTo(node));
  await steps.goTo(page, "Settings");
  await field(page, "Model address").fill(model.endpoint);
  await field(page, "Model name").fill(model.name);
  await field(page, "API key").fill("secret");
  await button(page, "Use this model").click();
  await button(page.getByRole("dialog", { name: "Trust this link?" }), "Back").click();
  await expect(field(page, "API key")).toHaveValue("");
  expect(JSON.stringify(await node.call("sandbox_info"))).not.toContain(model.endpoint);
});

test("a link that makes no sense is not followed, and says why", async ({ page }) => {
  await page.goto("./?network=studionet&contract=0x12");
  await expect(page.getByRole("alert")).toContainText("This link was not followed. An address is");
  await expect(statusLine(page).getByRole("link")).toHaveText("Sandbox");
});

test("settings take a node as it is pasted, and explain what they refuse", async ({
  page,
  startNode,
}) => {
  const node = await startNode("--samples");
  await page.goto("./settings");
  await field(page, "Network").selectOption("Local node");
  await expect(panel(page, "Network")).toContainText(/Run proofworks node first.*:4000\/api/);
  await expect(button(page, "Copy a link to this contract")).toBeHidden();
  await field(page, "Network").selectOption("Custom RPC");
  const [rpc, contract] = [field(page, "RPC address"), field(page, "Contract address")];
  const refusals = {
    "": /full address/,
    "http://node.example/api": /Use https/,
    "https://me:secret@node.example": /password/,
  };
  for (const [typed, message] of Object.entries(refusals)) {
    await rpc.fill(typed);
    await button(page, "Connect").click();
    await expect(rpc).toHaveAccessibleDescription(message);
    await expect(rpc).toBeFocused();
  }
  await rpc.fill(` ${node.rpc.replace("http://", "")}/ `);
  await contract.fill("0xnope");
  await button(page, "Connect").click();
  await expect(contract).toHaveAccessibleDescription(/An address is/);

  // With no address given, a sandbox names its own contract.
  await contract.fill("");
  await button(page, "Connect").click();
  await expect(rows(page)).toHaveCount(SAMPLES);
  await goTo(page, "Settings");
  await expect(rpc).toHaveValue(node.rpc);
  await expect(panel(page, "Network")).toContainText(node.contract);
  await expect(button(page, "Copy a link to this contract")).toBeVisible();
  await expect(page.getByText("A link pointed this tab at")).toBeHidden();
});

for (const kind of ["studio", "testnet"]) {
  test(`a successor deployed from settings on a ${kind} node takes cases, even after a reload in mid-deployment`, async ({
    page,
    startNode,
  }) => {
    const node = await startNode("--kind", kind, "--no-rate-limits");
    await startOn(page, node);
    await goTo(page, "Settings");
    await node.call("sandbox_pause", true);
    await button(page, "Succeed this contract").click();
    await button(page, "Deploy a successor").click();
    await button(page.getByRole("dialog"), "Deploy").click();
    await expect(statusLine(page)).toContainText(/Deploy.* pending/);
    await page.reload();
    await node.call("sandbox_pause", false);

    await steps.keepAgreeing(page, button(page.getByRole("dialog"), "Deploy"));
    await button(page, "Resume the deployment").click();
    const line = panel(page, "Deployments").getByRole("listitem");
    await expect(line.nth(1)).toContainText(node.contract, { timeout: 120_000 });
    expect(await steps.sealCase(page)).toBe(1);
    expect(await read(node, "get_task_count")).toBe(0);
    await expect(
      (await wholeWire(page)).filter({ hasText: /Deploy (1\/|the contract)/ }),
    ).toHaveCount(1);
    await goTo(page, "Settings");
    await expect(page.getByRole("list", { name: "Other contracts" })).toContainText(node.contract);
  });
}

test("an original deployment is shown from its recorded views, and takes no actions", async ({
  page,
}) => {
  const { views, contract_address: contract } = JSON.parse(readShared("originals/views.json"));
  // Of several recordings of one call, the last is the final state.
  const results = new Map(
    Object.values<Record<string, string>>(views).map((view) => [
      view.gen_call_data,
      view.result_hex,
    ]),
  );
  const answer = ({
    id,
    method,
    params,
  }: {
    id: number;
    method: string;
    params: { data?: string }[];
  }): object => {
    const fixed = { eth_chainId: "0xf22f", sim_getFinalityWindowTime: 30 }[method];
    const result = fixed ?? results.get(params[0]?.data ?? "");
    return result
      ? { id, result }
      : { id, error: { code: method === "gen_call" ? -32000 : -32601, message: "no" } };
  };
  const studio = await serve(
    withCors(({ body }) => {
      const asked = JSON.parse(body);
      return { body: Array.isArray(asked) ? asked.map(answer) : answer(asked) };
    }),
  );
  await page.goto(linkTo({ rpc: studio.url, contract }));
  await expect(rows(page)).toHaveCount(7);
  await expect(panel(page, "Acting account")).toContainText("Reading only");
  await rows(page).filter({ hasText: "Fix the parser panic" }).click();
  await steps.expectStatus(page, "PAID");
  await expect(panel(page, "Verdict")).toContainText("APPROVE");
  await studio.stop();
});
