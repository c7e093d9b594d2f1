// A month of one project's bounties, on a node that charges fees. The maintainer uses GitHub alone.

import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { promisify } from "node:util";
import {
  type Hex,
  keccak256,
  numberToHex,
  parseTransaction,
  recoverTransactionAddress,
  stringToHex,
} from "viem";
import { generatePrivateKey, privateKeyToAddress } from "viem/accounts";
import { connectWallet, makeGist, openCollect, waiting, withdraw } from "./collect.ts";
import { GEN } from "./harness/escrow.ts";
import { expect } from "./harness/index.ts";
import { cliPath } from "./harness/paths.ts";
import type { Payload } from "./harness/project.ts";
import { FUNDER, type Runner, test } from "./harness/runner.ts";
import { TestWallet } from "./wallet.ts";

const [HOUR, DAY] = [3600, 86_400];
const FUNDS = 200n * GEN;
/** Odd, so that a lost wei shows. */
const REWARD = 2n * GEN + 7n;
const RACERS = ["alice", "bob", "carol"] as const;
const KEYS = {
  alice: generatePrivateKey(),
  bob: generatePrivateKey(),
  carol: generatePrivateKey(),
};
const SQUATTER = generatePrivateKey();

test.use({
  nodeFlags: [["--kind", "testnet", "--no-rate-limits"], { scope: "test" }],
  funds: FUNDS,
});

function adding(line: string): { filename: string; patch: string }[] {
  return [{ filename: "src/lib.rs", patch: `@@ -0,0 +1 @@\n+${line}` }];
}

interface Flows {
  /** What each account's own transactions used up. */
  fees: Map<string, bigint>;
  /** The plain transfers that were made. */
  transfers: { to: string; value: bigint }[];
}

/** Works the fees out from the signed transactions and the sandbox's flat prices, and not from any balance. */
async function flows({ node, sent }: Runner): Promise<Flows> {
  const [ROUND, PAYOUT] = [76_548_000_000_000n, 125_000_000_000_000n];
  const consulting = numberToHex(600, { size: 32 }).slice(2).repeat(2);
  const { fees, transfers }: Flows = { fees: new Map(), transfers: [] };
  for (const raw of sent) {
    const { to, data, value = 0n } = parseTransaction(raw);
    const from = await recoverTransactionAddress({ serializedTransaction: raw as `0x02${string}` });
    const receipt = await node.call<Record<string, Hex>>(
      "eth_getTransactionReceipt",
      keccak256(raw),
    );
    let fee = BigInt(receipt.gasUsed) * BigInt(receipt.effectiveGasPrice);
    if (data) fee += ROUND + (data.includes(consulting) ? 3600n : 1100n);
    else transfers.push({ to: String(to).toLowerCase(), value });
    if (data?.includes(stringToHex("withdraw").slice(2))) fee += PAYOUT;
    fees.set(from, (fees.get(from) ?? 0n) + fee);
  }
  return { fees, transfers };
}

test("a month of bounties ends right to the wei", async ({
  runner,
  github,
  page,
  context,
  site,
}, info) => {
  test.setTimeout(600_000);
  const { node, project } = runner;
  writeFileSync(info.outputPath("terms.toml"), 'deadline = "10d"');
  Object.assign(runner.inputs, {
    INPUT_REWARD: "2.000000000000000007",
    INPUT_CAP: "10",
    INPUT_TERMS: "terms.toml",
    INPUT_SITE: site.url,
  });
  const history: Payload[] = [];
  const deliver = async (...events: Payload[]): Promise<void> => {
    history.push(...events);
    await runner.pass(...events);
  };
  const say = (issue: number, by: string, text: string): Promise<void> =>
    deliver(project.comment(issue, by, text));
  const passDays = async (days: number): Promise<void> => {
    for (let day = 0; day < days; day++) {
      await runner.wait(DAY - HOUR);
      await runner.pass(project.schedule());
      await runner.wait(HOUR);
    }
  };
  const race = (
    number: number,
    issue: number,
    author: string,
    code = `fix${issue}();`,
  ): Payload => {
    const key = KEYS[author as keyof typeof KEYS];
    const line = key ? `\r\n\r\nProofWorks worker: ${privateKeyToAddress(key)}` : "";
    return project.openPull({
      number,
      author,
      title: "Fix it",
      body: `Fixes #${issue}${line}`,
      files: adding(code),
    });
  };
  const proofworks = (key: Hex, ...command: string[]): Promise<unknown> => {
    const env = {
      PROOFWORKS_RPC: runner.inputs.INPUT_RPC,
      PROOFWORKS_KEY: key,
      PROOFWORKS_HOME: info.outputPath("home"),
    };
    return promisify(execFile)(cliPath, [...command, "--yes"], { env });
  };
  const status = (issue: number): string => project.said(issue)[0];

  await test.step("25 issues are funded, although a run is killed and five events are lost", async () => {
    const issues = Array.from({ length: 25 }, (_, at) => at + 1);
    for (const number of issues)
      project.open(number, `Bug ${number}`, `- [ ] The diff adds "fix${number}()"`);
    const events = issues.map((it) =>
      it % 2 ? project.label(it, "maintainer") : project.comment(it, "maintainer", "/bounty"),
    );
    await runner.wait(60);
    await deliver(...events.slice(0, 2));
    runner.onSend = runner.kill;
    expect((await runner.run(events[2])).ok).toBe(false);
    runner.onSend = () => {};
    await deliver(...events.slice(3, 20));
    await runner.pass(project.schedule());
    history.push(events[2], ...events.slice(20));
    const asked = github.requests.length;
    await runner.pass(project.schedule());
    expect(github.requests.length - asked, "requests of a run with nothing to do").toBe(5);
    for (const number of issues)
      expect(project.said(number)).toEqual([
        expect.stringContaining("2.000000000000000007 GEN in escrow"),
      ]);
  });

  await test.step("three race past a squatter, and the merged one wins after two review pushes", async () => {
    await say(1, "squatter", "/attempt");
    await say(1, "squatter", "/award #100");
    await node.call("sandbox_fund", privateKeyToAddress(SQUATTER), String(GEN));
    await proofworks(SQUATTER, "claim", "1");
    await deliver(
      race(100, 1, "squatter", "// mine"),
      race(101, 1, "alice"),
      race(102, 1, "bob", "draft();"),
      race(103, 1, "carol"),
    );
    await say(1, "maintainer", "Harder than it looked.\r\n/bounty 3");
    expect(status(1)).toMatch(
      /5.000000000000000007 GEN in escrow.*#100 by.*#101 by.*#102 by.*#103 by.*Working on it:\*\* ` squatter `/s,
    );
    await passDays(1);
    project.push(102, adding("better();"));
    project.push(102, adding("fix1();"));
    await deliver(project.closePull(103, "carol"), ...project.merge(102, 1).toReversed());
    expect(project.said(1).slice(1)).toEqual([
      expect.stringMatching(/^@bob @maintainer: #102 earns 100%/),
    ]);
  });

  await test.step("the maintainer awards, cancels, funds anew, extends and tips", async () => {
    race(105, 5, "carol");
    await say(5, "maintainer", "/award @carol");
    await deliver(project.close(4, "maintainer", "not_planned"));
    expect(status(4)).toContain("Bounty ended and refunded");
    project.edit(4, { state: "open", state_reason: "reopened" });
    await say(4, "maintainer", "/bounty 1");
    await say(6, "maintainer", "/extend 60d");
    await say(7, "owner", "/cancel");
    await passDays(2);
    expect(project.said(1).at(-1)).toMatch(/^@bob: 5.000000000000000007 GEN for #102 is yours/);
    await say(1, "maintainer", "/tip 0,5");
  });

  // From here on, no pull request starts a run, as where `pull_request_target` is not allowed.
  await test.step("work is merged over the next days, and one piece is not what was asked", async () => {
    race(120, 2, "newcomer");
    race(121, 16, "alice");
    race(122, 8, "carol", "other();");
    await deliver(project.merge(120, 2)[1], project.merge(122, 8)[1]);
    expect(project.said(8).at(-1)).toMatch(
      /^@carol @maintainer: #122 was not found to meet the criteria/,
    );
    for (const issue of [3, 9, 10, 11, 12, 13]) {
      race(200 + issue, issue, RACERS[issue % 3]);
      await passDays(1);
      await deliver(project.merge(200 + issue, issue)[1]);
    }
  });

  await github.standIn(context);
  const wallet = await TestWallet.inject(page, node, { gen: 0n });
  await test.step("a newcomer with no address and no GEN collects with one signature", async () => {
    const held = String(project.said(2).at(-1));
    expect(held).toMatch(/^@newcomer: 2.000000000000000007 GEN for #120 is held for you/);
    await page.setViewportSize({ width: 390, height: 844 });
    // This site was not built for this node.
    await openCollect(
      page,
      `${/\((http\S+)\)/.exec(held)?.[1]}&rpc=${encodeURIComponent(node.rpc)}`,
    );
    await expect(waiting(page)).toContainText(/2\.0000.* GEN/);
    await connectWallet(page);
    await say(2, "newcomer", await makeGist(page, github, "newcomer"));
    await withdraw(page);
    expect(wallet.signatures).toBe(1);
    await page.close();
  });

  await test.step("the maintainer goes away, and every event is sent again, backwards", async () => {
    await runner.pass(project.schedule());
    const [settled, said] = [
      runner.sent.size,
      [...project.threads.keys()].map((it) => project.said(it)),
    ];
    await runner.pass(...history.toReversed());
    expect([runner.sent.size, [...project.threads.keys()].map((it) => project.said(it))]).toEqual([
      settled,
      said,
    ]);
    await passDays(22);
    expect(project.said(16).at(-1)).toMatch(/^@maintainer: The bounty ended with nobody paid/);
    expect(status(6)).toContain("2.000000000000000007 GEN in escrow");
  });

  for (const name of RACERS) await proofworks(KEYS[name], "withdraw");

  const earned = new Map<Hex, bigint>([
    [privateKeyToAddress(KEYS.alice), 3n * REWARD],
    [privateKeyToAddress(KEYS.bob), 3n * REWARD + 3n * GEN + GEN / 2n],
    [privateKeyToAddress(KEYS.carol), 2n * REWARD],
    [wallet.address, REWARD],
  ]);
  const { fees, transfers } = await flows(runner);
  expect(transfers.map(({ to }) => to).sort()).toEqual(
    [...earned.keys()].map((it) => it.toLowerCase()).sort(),
  );
  const expected = new Map<Hex, bigint>([[node.contract, REWARD]]);
  const squatter = privateKeyToAddress(SQUATTER);
  expected.set(squatter, GEN - (fees.get(squatter) ?? 0n));
  let left = FUNDS - REWARD - (fees.get(FUNDER) ?? 0n);
  for (const [address, pay] of earned) {
    const whole = pay + (transfers.find(({ to }) => to === address.toLowerCase())?.value ?? 0n);
    expected.set(address, whole - (fees.get(address) ?? 0n));
    left -= whole;
  }
  for (const [address, sum] of expected.set(FUNDER, left)) {
    await expect
      .poll(() => node.call<Hex>("eth_getBalance", address, "latest").then(BigInt), address)
      .toBe(sum);
  }
});
