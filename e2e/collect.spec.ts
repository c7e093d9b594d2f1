// The page on which a contributor collects their pay.

import { numberToHex } from "viem";
import { approve, fundIssue, REPO, settle } from "./bounties.ts";
import { FUNDER } from "./cases.ts";
import { collectLink, connectWallet, makeGist, openCollect, waiting, withdraw } from "./collect.ts";
import { startOn } from "./frame.ts";
import { GEN, write } from "./harness/escrow.ts";
import { type ChainNode, expect, expectAccessible, expectFits, test } from "./harness/index.ts";
import { button, field, panel, start } from "./steps.ts";
import { TestWallet } from "./wallet.ts";

async function balance(node: ChainNode, address: string): Promise<bigint> {
  return BigInt(await node.call<string>("eth_getBalance", address, "latest"));
}

test.use({ viewport: { width: 390, height: 844 } });
test.beforeEach(({ github, context }) => github.standIn(context));

for (const [hosting, kind] of [
  ["vercel", "studio"],
  ["pages", "testnet"],
] as const) {
  test.describe(`on ${hosting} and a ${kind}`, () => {
    test.use({ hosting });

    test("a newcomer with no GEN is paid for one signature", async ({
      page,
      github,
      startNode,
    }) => {
      const node = await startNode("--kind", kind, "--no-rate-limits", "--finality-ms", "100");
      await approve(node, github, await fundIssue(node, github), "ada");
      await settle(node, 1);
      const wallet = await TestWallet.inject(page, node, { gen: 0n });
      await openCollect(page, collectLink(node, "Ada", 1));
      await expect(waiting(page)).toContainText("2 GEN held for this account");
      await expect(button(page, "Use free burners")).toBeHidden();
      await connectWallet(page);

      const comment = await makeGist(page, github, "ada");
      expect(comment).toMatch(/^\/link https:\/\/gist\.github\.com\/ada\/\w{32}$/);
      await expect(page.getByTestId("link-comment")).toBeInViewport();
      const issue = page.getByRole("link", { name: "Open the issue" });
      await expect(issue).toHaveAttribute("href", `https://github.com/${REPO}/issues/1`);
      await expectAccessible(page);
      await expectFits(page);
      // A phone may unload the page while its owner is on GitHub.
      await page.reload();
      await expect(page.getByTestId("link-comment")).toHaveText(comment);

      await write(node, FUNDER, "link_account", [comment.split(" ")[1]]);
      await expect(page.getByText("Watching for the fee")).toBeVisible();
      await expect(waiting(page)).toContainText("2 GEN ready to withdraw");
      await expect(button(page, "Withdraw")).toBeHidden();
      await expectAccessible(page);
      await node.call("sandbox_fund", wallet.address, numberToHex(GEN));
      await withdraw(page);
      await expect(waiting(page)).toContainText("2 GEN has been withdrawn");
      await expect.poll(() => balance(node, wallet.address)).toBeGreaterThan(2n * GEN);
      expect(wallet.signatures).toBe(1);
    });
  });
}

test("an author who gave their address only withdraws, by keyboard and from the right account", async ({
  page,
  github,
  startNode,
}) => {
  const node = await startNode();
  const wallet = await TestWallet.inject(page, node, { gen: 0n });
  const own = wallet.accounts[1].address;
  await approve(node, github, await fundIssue(node, github), "ada", `ProofWorks worker: ${own}`);
  await openCollect(page, collectLink(node, "ada", 1));
  await expect(waiting(page)).toContainText("2 GEN approved, not yet settled");
  await button(page, "Connect Test Wallet").press("Enter");
  await expect(page.getByText(own, { exact: true })).toBeVisible();
  await expectAccessible(page);
  await wallet.selectAccount(1);
  await expect(page.getByText("There is nothing to do yet")).toBeVisible();

  await settle(node, 1);
  await expect(button(page, "Withdraw")).toBeVisible();
  await expect(page.getByText("Link your GitHub account")).toBeHidden();
  wallet.declines = true;
  await button(page, "Withdraw").click();
  await expect.poll(() => wallet.calls).toContain("wallet_switchEthereumChain");
  await expect(button(page, "Withdraw")).toBeEnabled();
  await expect(page.getByTestId("withdrawn")).toBeHidden();
  wallet.declines = false;
  await button(page, "Withdraw").press("Enter");
  await expect(page.getByTestId("withdrawn")).toBeFocused();
  await expect.poll(() => balance(node, own)).toBe(2n * GEN);
});

test("held pay leads from its case to a wallet, never to the burner in use", async ({
  page,
  github,
  startNode,
}) => {
  const node = await startNode();
  await approve(node, github, await fundIssue(node, github), "ada");
  await settle(node, 1);
  const wallet = await TestWallet.inject(page, node);
  await startOn(page, node);
  await page.goto("./case/1");
  await panel(page, "Next step").getByRole("link", { name: "Collect it as ada" }).click();
  await expect(waiting(page)).toContainText("2 GEN held");
  await expect(page.getByTestId("gist-text")).toBeHidden();
  await connectWallet(page);

  const text = await page.getByTestId("gist-text").innerText();
  expect(text).toContain(wallet.address);
  const link = field(page, "Link to the gist");
  const elsewhere = text.replace(wallet.address, wallet.accounts[1].address);
  for (const [pasted, why] of [
    ["https://github.com/ada", /Give a gist's link/],
    [github.gist({ owner: "ada", text, secret: true }), /public gist/],
    [github.gist({ owner: "mallory", text }), /belongs to mallory/],
    [github.gist({ owner: "ada", text: elsewhere }), /not the connected wallet/],
  ] as const) {
    await link.fill(pasted);
    await expect(link).toHaveAccessibleDescription(why);
    await expect(page.getByTestId("link-comment")).toBeHidden();
  }
  await makeGist(page, github, "ada");
  await page.getByText("have GEN of your own?").click();
  await button(page, "Send it from my wallet").click();
  await expect.poll(() => balance(node, wallet.address)).toBe(102n * GEN);
  await expect(waiting(page)).toContainText("2 GEN has been withdrawn");
});

test("with no wallet, no case named, no answer from GitHub or nothing waiting, the page says what is so", async ({
  page,
  github,
  startNode,
}) => {
  const node = await startNode();
  await approve(node, github, await fundIssue(node, github), "ada");
  await settle(node, 1);
  await approve(node, github, await fundIssue(node, github), "ada");
  await openCollect(page, collectLink(node, "ada"));
  await expect(waiting(page)).toContainText(/2 GEN held.*2 GEN approved/);
  await expect(page.getByRole("link", { name: "Open in MetaMask" })).toHaveAttribute(
    "href",
    page.url().replace("http://", "https://link.metamask.io/dapp/").replace(/0x\w+/, node.contract),
  );
  await expectAccessible(page);
  await expectFits(page);

  github.on("/users/ada", { status: 403, body: { message: "API rate limit exceeded" } });
  await page.goto("./collect/ada?case=1");
  await expect(waiting(page)).toContainText("2 GEN held");
  github.on("/users/grace", { status: 403, body: { message: "API rate limit exceeded" } });
  await page.goto("./collect/grace?case=9");
  await expect(waiting(page)).toContainText(/cannot be shown.*no case #9/);
  github.user("grace");
  await button(page, "Ask GitHub again").click();
  await expect(waiting(page)).toContainText("Nothing is waiting for grace");
  await expectAccessible(page);

  for (const [path, why] of [
    ["nobody", "GitHub has no account named nobody"],
    ["%3Cb%3Ex", "Give a GitHub user name"],
    ["ada?case=one", "This link is not whole"],
  ]) {
    await page.goto(`./collect/${path}`);
    await expect(page.getByRole("main").getByRole("alert")).toContainText(why);
  }
  await node.stop();
  await page.goto("./collect/ada");
  await expect(button(page.getByRole("main"), "Try again")).toBeVisible();
});

test("on the sandbox in the page, which no wallet reaches, a burner tries the sample gist", async ({
  page,
}) => {
  await start(page);
  await page.goto("./case/2");
  const gist = await page.getByRole("link", { name: /gist\.github\.com/ }).innerText();
  await panel(page, "Next step")
    .getByRole("link", { name: /^Collect it as/ })
    .click();
  await expect(waiting(page)).toContainText("3.6 GEN held");
  await field(page, "Link to the gist").fill(gist);
  await button(page, "Link the account").click();
  await expect(page.getByTestId("balance")).toHaveText("103.6 GEN");
  await expect(waiting(page)).toContainText("3.6 GEN has been withdrawn");
});
