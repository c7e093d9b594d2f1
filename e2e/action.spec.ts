// The action on a public repository: who may spend, how much, and that nothing is paid twice.

import { execFile } from "node:child_process";
import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { promisify } from "node:util";
import { generatePrivateKey, privateKeyToAddress } from "viem/accounts";
import { deploySuccessor, GEN, read, write } from "./harness/escrow.ts";
import { date } from "./harness/github.ts";
import { expect } from "./harness/index.ts";
import { fromRoot } from "./harness/paths.ts";
import { BOT, type Payload } from "./harness/project.ts";
import { FUNDER, KEY, type Runner, test } from "./harness/runner.ts";
import { forward, type Server, serve } from "./harness/server.ts";

const [HOUR, DAY] = [3600, 86_400];
const CRITERIA = '- [ ] The diff adds "quiet()"';
const FIX = [{ filename: "src/lib.rs", patch: "@@ -0,0 +1 @@\n+quiet();" }];
const STRANGER = `0x${"22".repeat(20)}`;

test.beforeEach(({ runner }) => runner.project.open(7, "Stop the rattle", CRITERIA));

/** What each case has been given, in GEN. */
async function rewards({ node }: Runner): Promise<number[]> {
  const count = Number(await read(node, "get_task_count"));
  const tasks = await Promise.all(
    Array.from({ length: count }, (_, at) => read(node, "get_task", at + 1)),
  );
  return tasks.map((task) => Number(Reflect.get(task as object, "reward_amount")) / Number(GEN));
}

/** Stands between the action and the node. `answer` sees each request's text, and may replace what the node said. */
async function tamper(
  runner: Runner,
  answer: (call: string) => object | undefined,
): Promise<Server> {
  const { origin, pathname } = new URL(runner.inputs.INPUT_RPC);
  const proxy = await serve(async (request) => {
    const [asked, reply] = [JSON.parse(request.body), await forward(request, origin)];
    const body = [JSON.parse(String(reply.body))].flat().map(({ id, ...said }) => {
      const call = JSON.stringify([asked].flat().find((it) => it.id === id));
      return { id, ...(answer(call.toLowerCase()) ?? said) };
    });
    return { body: Array.isArray(asked) ? body : body[0] };
  });
  runner.inputs.INPUT_RPC = proxy.url + pathname;
  return proxy;
}

/** Awards a newcomer's pull request, so that its pay is held for them. */
async function holdPay(runner: Runner): Promise<void> {
  const { project } = runner;
  await runner.pass(project.label(7, "maintainer"));
  project.openPull({ number: 8, title: "Fix", body: "Closes #7", author: "ann", files: FIX });
  await runner.pass(project.comment(7, "maintainer", "/award #8"));
}

async function linkText({ node }: Runner, login: string, address: string): Promise<string> {
  const { chainId } = await node.call<{ chainId: number }>("sandbox_info");
  return `ProofWorks: pay GitHub user ${login} at address ${address} on chain ${chainId} through contract ${node.contract}`;
}

test("a maintainer's label funds one bounty, however often its event comes", async ({ runner }) => {
  const { node, project } = runner;
  runner.inputs.INPUT_BADGE = "true";
  const labelled = project.label(7, "maintainer");
  const first = await runner.pass(labelled);
  expect(first.outputs).toEqual({ case: "1", contract: node.contract, created: "true" });
  expect(first.log).not.toContain(KEY.slice(2));
  expect(await read(node, "get_task", 1)).toMatchObject({
    title: "Stop the rattle",
    acceptance_criteria: '- The diff adds "quiet()"',
    source_url: "https://github.com/octo/widgets/issues/7",
  });

  const [comment] = project.said(7);
  expect(comment).toContain(
    `1.5 GEN in escrow · [case 1](https://bounties.example/app/case/1?contract=${node.contract})`,
  );
  expect(comment).toContain(`/app/api/badge?case=1&contract=${node.contract}`);
  expect(comment).not.toContain("127.0.0.1");

  expect((await runner.pass(project.schedule(), labelled)).outputs).toMatchObject({
    case: "1",
    created: "false",
  });
  expect([await rewards(runner), project.said(7), runner.sent.size]).toEqual([[1.5], [comment], 1]);
});

test("an issue that prices its milestones is funded as one payment", async ({ runner }) => {
  const { project } = runner;
  const table =
    "| Milestone | Deliverable | Price |\n|---|---|---|\n| 1 | A parser | $100 |\n| 2 | A printer | $300 |";
  project.edit(7, { body: table });
  await runner.pass(project.label(7, "maintainer"));
  expect(project.said(7)[0]).toMatch(
    /open a pull request that closes this issue.*A parser.*A printer/s,
  );
});

test("spending stays under both caps, and the maintainer is told what is left", async ({
  runner,
}) => {
  const { project } = runner;
  await runner.pass(project.label(7, "maintainer"), project.label(7, "maintainer"));
  expect(project.said(7)[1]).toMatch(/^@maintainer: .*`cap` allows 1.5 GEN .* 0 GEN is left/);

  Object.assign(runner.inputs, { INPUT_CAP: "4", INPUT_MONTHLY_CAP: "5" });
  project.open(8, "Another", null);
  await runner.pass(
    project.comment(7, "owner", "/bounty 2,5"),
    project.comment(8, "owner", "/bounty 2"),
  );
  expect(project.said(8).at(-1)).toMatch(/^@owner: .*`monthly-cap` allows 5 GEN .* 1 GEN is left/);
  expect(await rewards(runner)).toEqual([4]);
  await runner.wait(30 * DAY);
  await runner.pass(project.comment(8, "owner", "/bounty 2"));
  expect(await rewards(runner)).toEqual([4, 2]);
});

test("nobody without push rights spends, cancels or draws a reply", async ({ runner }) => {
  const { project, node } = runner;
  runner.inputs.INPUT_CAP = "9";
  for (const event of [
    () => project.label(7, "triager"),
    () => project.label(7, "maintainer", "bug"),
    () => project.comment(7, "stranger", "/bounty 1"),
    () => project.comment(7, "maintainer", "> /bounty 1\n\nNo."),
    () => project.comment(7, "maintainer", "/cancel"),
  ]) {
    expect((await runner.pass(event())).outputs).toMatchObject({ case: "", created: "false" });
  }
  await runner.pass(project.schedule());
  expect([runner.sent.size, project.said(7)]).toEqual([0, []]);

  project.comment(7, "stranger", `<!-- proofworks case 9 on ${node.contract.toLowerCase()} -->`);
  project.comment(7, "stranger", '<!-- proofworks {"format":2,"last_event":9999999999} -->');
  await runner.pass(project.label(7, "maintainer"));
  for (const command of [
    "/bounty 1",
    "/tip 1",
    "/award #1",
    "/cancel",
    "/extend 1d",
    `/link https://gist.github.com/${"a".repeat(32)}`,
  ]) {
    project.comment(7, "triager", command);
  }
  await runner.pass(project.close(7, "reporter", "not_planned"));
  expect(runner.sent.size).toBe(1);
  expect(project.said(7).slice(1)).toEqual([
    expect.stringMatching(/^@maintainer: This issue is closed, and 1.5 GEN/),
  ]);
});

test("a command that was edited in, or that no run saw for a day, is not obeyed", async ({
  runner,
}) => {
  const { project } = runner;
  const stale = project.comment(7, "maintainer", "/bounty 1");
  await runner.wait(DAY + HOUR);
  const edited = project.comment(7, "maintainer", "Thanks!");
  Object.assign(project.thread(7).comments[1], {
    body: "/bounty 1",
    updated_at: date(project.now + 9),
  });
  await runner.pass(stale, edited);
  expect(await rewards(runner)).toEqual([]);
  expect(project.said(7).slice(1)).toEqual([
    expect.stringContaining("An edited comment is not obeyed"),
  ]);
});

test("commands take effect in the order given, whichever run comes first", async ({ runner }) => {
  const { project } = runner;
  runner.inputs.INPUT_CAP = "9";
  const events: Payload[] = [];
  for (const command of ["/bounty 1", "/bounty 2", "/cancel", "/bounty 4"]) {
    events.push(project.comment(7, "maintainer", command));
    await runner.wait(60);
  }
  await runner.pass(...events.toReversed(), ...events);
  expect(await rewards(runner)).toEqual([3, 4]);
  expect(await read(runner.node, "get_task", 1)).toMatchObject({ status: "CANCELED" });
  expect(
    project
      .thread(7)
      .comments.slice(0, 4)
      .map((it) => it.reactions),
  ).toEqual(Array(4).fill(["+1"]));
});

test("a run that is killed at any of its writes is finished by the next, and pays once", async ({
  runner,
}) => {
  const { project } = runner;
  runner.inputs.INPUT_CAP = "9";
  const expected: number[] = [];
  // The comment before the payment, the payment, the reaction and the comment after it.
  for (const step of [1, 2, 3, 4]) {
    project.open(10 + step, "Stop the rattle", CRITERIA);
    for (const sum of ["0.25", "0.5"]) {
      let writes = 0;
      runner.onSend = () => void (++writes === step && runner.kill());
      project.beforeWriting = () => void runner.onSend();
      const event = project.comment(10 + step, "maintainer", `/bounty ${sum}`);
      await runner.wait(60);
      expect((await runner.run(event)).ok, `step ${step}`).toBe(false);
      await runner.pass(project.schedule(), event);
    }
    expected.push(0.75);
    expect([await rewards(runner), project.said(10 + step).length]).toEqual([expected, 1]);
  }
});

test("a run does not pay again while a killed one's payment is still queued", async ({
  runner,
}) => {
  const { node, project } = runner;
  const labelled = project.label(7, "maintainer");
  await node.call("sandbox_pause", true);
  runner.onSend = runner.kill;
  await runner.run(labelled);
  runner.onSend = () => {};
  const second = runner.pass(labelled);
  await expect
    .poll(() => node.call("eth_getTransactionCount", FUNDER, "pending").then(Number))
    .toBe(2);
  await node.call("sandbox_pause", false);
  expect((await second).outputs).toMatchObject({ case: "1", created: "false" });
  expect(await rewards(runner)).toEqual([1.5]);
});

test("nothing is paid while GitHub takes no comment, nor again once the comment is deleted", async ({
  runner,
}) => {
  const { project } = runner;
  runner.inputs.INPUT_CAP = "9";
  const labelled = project.label(7, "maintainer");
  project.beforeWriting = () => ({ status: 502 });
  expect(await runner.run(labelled)).toMatchObject({
    ok: false,
    log: expect.stringContaining("502"),
  });
  expect(runner.sent.size).toBe(0);
  project.beforeWriting = () => undefined;
  await runner.pass(labelled);
  project.thread(7).comments.length = 0;
  await runner.pass(labelled);
  expect(await rewards(runner)).toEqual([1.5]);
  expect(project.said(7)).toEqual([
    expect.stringContaining("1.5 GEN in escrow"),
    expect.stringContaining("done already"),
  ]);
  await runner.wait(60);
  await runner.pass(project.label(7, "maintainer"));
  expect(await rewards(runner)).toEqual([3]);
});

test("a comment of format 1 is taken over, on a renamed repository with a long thread", async ({
  runner,
}) => {
  const { project, node } = runner;
  for (let count = 0; count < 150; count++) project.comment(7, "fan", "+1");
  const labelled = project.label(7, "maintainer");
  await runner.wait(0);
  await runner.pass(labelled);
  project.thread(7).comments.pop();
  project.comment(
    7,
    BOT,
    `<!-- proofworks case 1 on ${node.contract.toLowerCase()} -->\n\nThis issue has a bounty`,
  );
  project.rename("octo/gizmos");
  await runner.wait(60);
  expect((await runner.pass(labelled)).outputs).toMatchObject({ case: "1", created: "false" });
  expect(project.said(7)[0]).toMatch(/^<!-- proofworks \{"format":2.*1\.5 GEN in escrow/s);
  expect(await rewards(runner)).toEqual([1.5]);
});

test("the schedule still refunds a deleted issue of a renamed repository", async ({
  runner,
}, info) => {
  const { project, node } = runner;
  writeFileSync(info.outputPath("terms.toml"), 'deadline = "3d"');
  runner.inputs.INPUT_TERMS = "terms.toml";
  await runner.pass(project.label(7, "maintainer"));
  project.rename("octo/gizmos");
  project.threads.delete(7);
  await runner.wait(4 * DAY);
  await runner.pass(project.schedule());
  await expect
    .poll(() => node.call<string>("eth_getBalance", FUNDER, "latest").then(BigInt))
    .toBe(10n * GEN);
});

test("an issue that a predecessor funds is raised and paid there", async ({ runner }) => {
  const { node, project } = runner;
  const labelled = project.label(7, "maintainer");
  await runner.pass(labelled);
  Object.assign(runner.inputs, { INPUT_CONTRACT: await deploySuccessor(node), INPUT_CAP: "9" });
  const run = await runner.pass(labelled, project.comment(7, "maintainer", "/bounty 1"));
  expect(run.outputs).toEqual({ case: "1", contract: node.contract, created: "false" });
  project.openPull({ number: 8, title: "Fix", author: "ann", files: FIX });
  await runner.pass(project.comment(7, "maintainer", "/award #8"));
  expect(project.said(7)[1]).toContain(`2.5 GEN for #8 is held for you`);
  expect(project.said(7)[1]).toContain(`/collect/ann?case=1&contract=${node.contract}`);
  expect(
    await read(
      { ...node, contract: runner.inputs.INPUT_CONTRACT as `0x${string}` },
      "get_task_count",
    ),
  ).toBe(0);
});

test("strangers' pull requests and links cost a bounded number of fees, and keep nobody out", async ({
  runner,
  github,
}) => {
  const { project } = runner;
  await runner.pass(project.label(7, "maintainer"));
  for (let number = 100; number < 140; number++) {
    const author = number < 105 ? "squatter" : `sock${number}`;
    project.openPull({ number, title: "Mine", body: "Fixes #7", author, files: FIX });
  }
  for (const owner of [...Array(9).fill("squatter"), "sock139"]) {
    const text = await linkText(runner, owner, STRANGER);
    project.comment(7, owner, `/link ${github.gist({ owner, text })}`);
  }
  await runner.pass(project.schedule(), project.schedule());
  expect(runner.sent.size).toBe(1 + 10 + 5);
  expect(project.said(7)).toEqual([
    expect.stringContaining("#102 is not entered. It will be once it is merged."),
  ]);

  project.openPull({ number: 200, title: "Fix", body: "Closes #7", author: "ann", files: FIX });
  await runner.pass(project.merge(200, 7)[1]);
  expect(project.said(7)[1]).toMatch(/^@ann @maintainer: #200 earns 100%/);
});

test("a stranger's pull request or gist that the node cannot try holds nobody up", async ({
  runner,
  github,
}) => {
  const { project } = runner;
  runner.inputs.INPUT_CAP = "9";
  await runner.pass(project.label(7, "maintainer"));
  const [crashing, failing] = [1, 2].map(() => github.gist({ owner: "sock102", text: "Hi" }));
  const crash = { result: { status: { code: 2, message: "out of memory" }, data: "0x" } };
  const error = { error: { code: -32603, message: "execution failed" } };
  const proxy = await tamper(runner, (call) => {
    const has = (text: string): boolean =>
      call.includes("gen_call") && call.includes(Buffer.from(text).toString("hex"));
    if (["pull/100", crashing.slice(-32)].some(has)) return crash;
    return ["pull/101", failing.slice(-32)].some(has) ? error : undefined;
  });
  for (const number of [100, 101, 102]) {
    const author = `sock${number}`;
    project.openPull({ number, title: "Mine", body: "Fixes #7", author, files: FIX });
  }
  project.comment(7, "sock102", `/link ${crashing}`);
  project.comment(7, "sock102", `/link ${failing}`);
  project.comment(7, "maintainer", "/bounty 1");
  project.openPull({ number: 200, title: "Fix", body: "Closes #7", author: "ann", files: FIX });
  const [merged] = project.merge(200, 7);
  project.edit(7, { state: "open" });
  expect(await runner.run(merged)).toMatchObject({
    ok: false,
    log: expect.stringContaining("execution failed"),
  });
  expect(await rewards(runner)).toEqual([2.5]);
  expect(project.said(7)[1]).toMatch(
    /^@sock102: .*out of memory.*@sock102: .*@ann @maintainer: #200 earns 100%/s,
  );
  await runner.pass(merged);
  await proxy.stop();
});

test("a journal that a bot was made to echo sends no money to a stranger's case", async ({
  runner,
}) => {
  const { project, node } = runner;
  runner.inputs.INPUT_CAP = "9";
  const key = generatePrivateKey();
  await node.call("sandbox_fund", privateKeyToAddress(key), String(9n * GEN));
  project.open(8, "Mine", CRITERIA);
  await runner.run(project.label(8, "maintainer"), { INPUT_KEY: key });
  const journal = { format: 2, cases: [{ contract: node.contract, id: 1 }] };
  project.comment(7, "triage[bot]", `<!-- proofworks ${JSON.stringify(journal)} -->`);
  await runner.pass(project.comment(7, "maintainer", "/bounty 2"));
  expect(await rewards(runner)).toEqual([1.5, 2]);
});

test("commands that came along with a moved issue are not obeyed again", async ({ runner }) => {
  const { project } = runner;
  runner.inputs.INPUT_CAP = "9";
  await runner.pass(project.comment(7, "maintainer", "/bounty 1"));
  project.receive(7);
  await runner.pass(project.schedule(), project.comment(7, "maintainer", "/bounty 2"));
  expect(await rewards(runner)).toEqual([3]);
});

test("what GitHub may leave empty stops no run", async ({ runner }) => {
  const { project } = runner;
  project.label(7, "maintainer", "deleted");
  Object.assign(project.thread(7).events[0], { actor: null, label: { name: null, color: null } });
  project.comment(7, "ghost", "/attempt");
  Object.assign(project.thread(7).comments[0], { user: null });
  project.label(7, "maintainer");
  // The event of pinning an issue has no `state`.
  const pinned = { action: "pinned", issue: { ...project.thread(7).issue, state: undefined } };
  await runner.pass(project.schedule(), pinned);
  expect(await rewards(runner)).toEqual([1.5]);
});

test("space around an input is no part of it", async ({ runner }) => {
  for (const [name, value] of Object.entries({
    ...runner.inputs,
    INPUT_NETWORK: "",
    INPUT_TERMS: "",
  }))
    runner.inputs[name] = ` ${value}\r\n`;
  await runner.pass(runner.project.label(7, "maintainer"));
  expect(await rewards(runner)).toEqual([1.5]);
});

test("an author hears that a link was their last, and a tip waits for their address", async ({
  runner,
}) => {
  const { project } = runner;
  runner.inputs.INPUT_CAP = "9";
  await holdPay(runner);
  await runner.pass(project.comment(7, "maintainer", "/tip 1"));
  expect(project.said(7).at(-1)).toContain("Tip once they have linked");
  for (let count = 1; count <= 5; count++) {
    await runner.pass(project.comment(7, "ann", "/link me"));
    expect(project.said(7).at(-1)?.includes("no more")).toBe(count === 5);
  }
});

test("an award that a co-funder holds up is not shown as the author's to accept", async ({
  runner,
}) => {
  const { project, node } = runner;
  await runner.pass(project.label(7, "maintainer"));
  await write(node, STRANGER, "fund_task", [1], GEN);
  project.openPull({ number: 8, title: "Fix", author: "ann", files: FIX });
  await runner.pass(project.comment(7, "maintainer", "/award #8"));
  expect(project.said(7)[1]).toMatch(/^@ann @maintainer: .*other funders/);
});

test.describe("on a node that charges fees", () => {
  test.use({ nodeFlags: [["--kind", "testnet", "--no-rate-limits"], { scope: "test" }] });

  test("a newcomer's fee is sent once the account is topped up, however late", async ({
    runner,
    github,
  }) => {
    const { project, node } = runner;
    const balance = (address: string): Promise<bigint> =>
      node.call<string>("eth_getBalance", address, "latest").then(BigInt);
    await holdPay(runner);
    const text = await linkText(runner, "ann", STRANGER);
    const linked = project.comment(7, "ann", `/link ${github.gist({ owner: "ann", text })}`);
    // The account runs dry just before the fee, which the comment notes first.
    let isDry = false;
    project.beforeWriting = ({ body }) => {
      isDry ||= JSON.parse(body).body?.includes('"fees":{"');
      return undefined;
    };
    const proxy = await tamper(runner, (call) =>
      isDry && call.includes("eth_getbalance") ? { result: "0x0" } : undefined,
    );
    expect((await runner.run(linked)).ok).toBe(false);

    for (let half = 0; half < 4; half++) {
      await runner.wait(DAY / 2);
      expect((await runner.run(project.schedule())).ok).toBe(false);
    }
    expect(project.said(7).filter((it) => it.includes("cannot pay"))).toHaveLength(1);
    await proxy.stop();
    runner.inputs.INPUT_RPC = node.rpc;
    await runner.pass(project.schedule());
    expect(await balance(STRANGER)).toBeGreaterThan(0n);
  });
});

test("a judging that fails is not paid for at each event, and both sides hear of it", async ({
  runner,
}) => {
  const { project } = runner;
  project.edit(7, { body: "- [ ] It feels right" });
  await runner.pass(project.label(7, "maintainer"));
  project.openPull({ number: 8, title: "Fix", body: "Closes #7", author: "ann", files: FIX });
  await runner.pass(...project.merge(8, 7), project.comment(7, "stranger", "/attempt"));
  expect(runner.sent.size).toBe(3);
  await runner.wait(DAY);
  await runner.pass(project.schedule());
  expect(runner.sent.size).toBe(4);
  expect(project.said(7)[1]).toMatch(/^@ann @maintainer: The validators have given #8 no verdict/);
});

test("a run that cannot fund fails with its reason and advertises nothing", async ({ runner }) => {
  const { project } = runner;
  const labelled = project.label(7, "maintainer");
  for (const [inputs, reason] of [
    [{ INPUT_KEY: "" }, /key is not set/],
    [{ INPUT_SITE: "" }, /site is not set/],
    [{ INPUT_SITE: "bounties.example" }, /--site.*https:/],
    [{ INPUT_RPC: "" }, /either network or rpc/],
    [{ INPUT_TOKEN: "expired" }, /401/],
    [{ INPUT_REWARD: "-1" }, /negative|above zero|more than 0/i],
    [{ INPUT_CAP: "1" }, /more than the cap/],
    [{ INPUT_TERMS: "missing.toml" }, /missing.toml/],
    [{ INPUT_REWARD: "11" }, /11 GEN/],
  ] as const) {
    expect(await runner.run(labelled, inputs)).toMatchObject({
      ok: false,
      log: expect.stringMatching(reason),
    });
  }
  expect(project.said(7)).toEqual([
    expect.stringMatching(/This issue has no bounty.$/),
    expect.stringContaining("11 GEN"),
  ]);
  project.makePrivate();
  expect((await runner.run(project.label(7, "maintainer"))).log).toContain("private repository");
  expect(runner.sent.size).toBe(0);
});

test("the issue is taken as labelled, and its text stays text", async ({ runner }, info) => {
  const { project } = runner;
  const title = `--yes "$(touch ran)" \`touch ran\`'; ##[error]touch ran`;
  const body = "::error::from the issue\n- [ ] Ask @everyone";
  project.edit(7, { title, body });
  const labelled = project.label(7, "maintainer");
  await runner.wait(60);
  project.edit(7, { title: "Edited", body: "- [ ] Anything" });
  await runner.pass(project.schedule());
  expect(await rewards(runner)).toEqual([]);

  const { log } = await runner.pass(labelled);
  expect(await read(runner.node, "get_task", 1)).toMatchObject({ title, description: body });
  expect(existsSync(info.outputPath("ran"))).toBe(false);
  expect(log).toMatch(/^::stop-commands::(\w{32})\n.*\n::\1::\n$/s);
  expect(project.said(7)[0]).toContain("- ` Ask @everyone `");
});

test("a release's binary is run only if it is the one that the action's commit lists", async ({
  runner: _,
}, info) => {
  const run = promisify(execFile);
  const [action, packed, program] = ["action", "packed", "proofworks"].map((it) =>
    info.outputPath(it),
  );
  cpSync(fromRoot("action"), action, { recursive: true });
  const pack = async (says: string): Promise<string> => {
    writeFileSync(program, `#!/bin/sh\necho ${says} 9.9.9\n`, { mode: 0o755 });
    return (await run(fromRoot("scripts/package.sh"), [program, packed])).stdout.trim();
  };
  const archive = await pack("released");
  const releases = await serve(({ url }) =>
    url.pathname === `/v9/${basename(archive)}` ? { body: readFileSync(archive) } : { status: 404 },
  );
  const listed = await run(fromRoot("scripts/list-binaries.sh"), [packed, `${releases.url}/v9`]);
  writeFileSync(`${action}/binaries.txt`, listed.stdout);

  await run(`${action}/install.sh`, [info.outputPath("first")]);
  expect((await run(info.outputPath("first/bin/proofworks"))).stdout).toContain("released");
  await pack("swapped");
  await expect(run(`${action}/install.sh`, [info.outputPath("second")])).rejects.toMatchObject({
    stdout: expect.stringContaining("not the file that this release lists"),
  });
  expect(existsSync(info.outputPath("second/bin/proofworks"))).toBe(false);
  await releases.stop();
});
