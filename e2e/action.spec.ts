import { execFile } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createAccount, generatePrivateKey } from "genlayer-js";
import { deploySuccessor, GEN, read } from "./harness/escrow.ts";
import { test as base, type ChainNode, expect } from "./harness/index.ts";
import { cliPath, fromRoot } from "./harness/paths.ts";

const REPO = "/repos/octo/widgets";
const BOT = { login: "github-actions[bot]", type: "Bot" };
const KEY = generatePrivateKey();
const MERGE_RULES =
  /Anyone may race.*merged.*author is paid.*ProofWorks worker: .*link your GitHub/s;

const ISSUE = {
  number: 7,
  html_url: "https://github.com/octo/widgets/issues/7",
  repository_url: `https://api.github.com${REPO}`,
  title: "Stop the rattle",
  body: "- [ ] The widget is quiet",
  state: "open",
};

interface Run {
  ok: boolean;
  log: string;
  outputs: Record<string, string>;
}

interface Workflow {
  node: ChainNode;
  comments: { body: string; user: { login: string; type: string } }[];
  /** Set it to make GitHub refuse new comments. */
  outage: boolean;
  /** Runs the action as a runner would, on a maintainer's label unless `event` says otherwise. */
  run(event?: object, inputs?: Record<string, string>): Promise<Run>;
}

const test = base.extend<{ workflow: Workflow }>({
  workflow: async ({ github, startNode }, use, info) => {
    const node = await startNode();
    await node.call("sandbox_fund", createAccount(KEY).address, String(10n * GEN));
    const [eventFile, outputFile] = [info.outputPath("event.json"), info.outputPath("outputs")];

    const run: Workflow["run"] = async (event, inputs) => {
      const labelled = {
        action: "labeled",
        label: { name: "Bounty" },
        issue: ISSUE,
        repository: { full_name: "octo/widgets", private: false },
        sender: { login: "maintainer" },
      };
      writeFileSync(eventFile, JSON.stringify({ ...labelled, ...event }));
      writeFileSync(outputFile, "");
      const env = {
        GITHUB_API_URL: github.url,
        GITHUB_EVENT_PATH: eventFile,
        GITHUB_OUTPUT: outputFile,
        RUNNER_TEMP: info.outputPath(),
        PROOFWORKS_BIN: cliPath,
        INPUT_REWARD: "1.5",
        INPUT_KEY: `${KEY}\n`,
        INPUT_CONTRACT: node.contract,
        INPUT_RPC: node.rpc,
        INPUT_SITE: "https://bounties.example/app",
        INPUT_LABEL: "bounty",
        INPUT_TOKEN: "job-token",
        ...inputs,
      };
      const [ok, log] = await new Promise<[boolean, string]>((done) => {
        const options = { env, cwd: info.outputPath() };
        execFile(process.execPath, [fromRoot("action/fund.js")], options, (error, out, err) =>
          done([!error, out + err]),
        );
      });
      const lines = readFileSync(outputFile, "utf8").split("\n").filter(Boolean);
      return { ok, log, outputs: Object.fromEntries(lines.map((line) => line.split("="))) };
    };

    const workflow: Workflow = { node, comments: [], outage: false, run };
    github.on(REPO, { body: { id: 42, full_name: "octo/widgets", default_branch: "trunk" } });
    github.on(`${REPO}/collaborators/maintainer/permission`, { body: { permission: "write" } });
    github.on(`${REPO}/collaborators/triager/permission`, { body: { permission: "read" } });
    github.on(`${REPO}/issues/7/comments`, ({ method, url, body }) => {
      if (method === "GET") {
        const start = (Number(url.searchParams.get("page")) - 1) * 100;
        return { body: workflow.comments.slice(start, start + 100) };
      }
      if (workflow.outage) return { status: 502 };
      workflow.comments.push({ body: JSON.parse(body).body, user: BOT });
      return { status: 201, body: {} };
    });
    await use(workflow);
  },
});

function caseCount({ node }: Workflow): Promise<number> {
  return read(node, "get_task_count").then(Number);
}

test("a maintainer's label funds one bounty and comments with its link", async ({ workflow }) => {
  const { node, comments } = workflow;
  const first = await workflow.run({}, { INPUT_BADGE: "true" });
  expect(first, first.log).toMatchObject({ ok: true, outputs: { case: "1", created: "true" } });
  expect(first.log).not.toContain(KEY.slice(2));
  expect(await read(node, "get_task", 1)).toMatchObject({
    title: ISSUE.title,
    acceptance_criteria: "- The widget is quiet",
    source_url: ISSUE.html_url,
    reward_amount: "1500000000000000000",
  });

  const [{ body }] = comments;
  expect(body).toContain(`(https://bounties.example/app/case/1?contract=${node.contract})`);
  expect(body).toContain(`/app/api/badge?case=1&contract=${node.contract}`);
  expect(body).toMatch(MERGE_RULES);
  expect(body).not.toContain("GEN");
  expect(body).not.toContain(node.rpc);

  expect((await workflow.run()).outputs).toMatchObject({ case: "1", created: "false" });
  expect([await caseCount(workflow), comments.length]).toEqual([1, 1]);
});

test("a run that could not comment is finished by the next, unpaid", async ({ workflow }) => {
  workflow.outage = true;
  expect(await workflow.run()).toMatchObject({ ok: false, log: expect.stringContaining("502") });
  workflow.outage = false;
  expect((await workflow.run()).outputs).toMatchObject({ case: "1", created: "false" });
  expect([await caseCount(workflow), workflow.comments.length]).toEqual([1, 1]);
  expect(workflow.comments[0].body).toMatch(MERGE_RULES);
});

test("the comment promises nothing of merges where the terms ask for none", async ({
  workflow,
}, info) => {
  writeFileSync(info.outputPath("terms.toml"), "must_be_merged = false");
  const { ok, log } = await workflow.run({}, { INPUT_TERMS: "terms.toml" });
  expect(ok, log).toBe(true);
  expect(workflow.comments[0].body).toContain("enter your pull request");
  expect(workflow.comments[0].body).not.toMatch(/merged|author/);
});

test("a run does not pay again while an earlier payment is still pending", async ({ workflow }) => {
  const { node } = workflow;
  const sent = (): Promise<number> =>
    node.call("eth_getTransactionCount", createAccount(KEY).address, "pending").then(Number);
  await node.call("sandbox_pause", true);
  const first = workflow.run();
  await expect.poll(sent).toBe(1);
  const second = workflow.run();
  await expect.poll(sent).toBe(2);
  await node.call("sandbox_pause", false);
  await first;
  expect((await second).outputs).toMatchObject({ case: "1", created: "false" });
  expect(await caseCount(workflow)).toBe(1);
});

test("a renamed repository's issue is not funded again, however long its thread", async ({
  workflow,
}) => {
  workflow.comments.push(...Array(150).fill({ body: "+1", user: { login: "fan", type: "User" } }));
  await workflow.run();
  const renamed = { ...ISSUE, html_url: ISSUE.html_url.replace("widgets", "gizmos") };
  expect((await workflow.run({ issue: renamed })).outputs).toMatchObject({
    case: "1",
    created: "false",
  });
  expect(await caseCount(workflow)).toBe(1);
});

test("an issue that a predecessor funds is not funded again", async ({ workflow }) => {
  const { node, comments } = workflow;
  await workflow.run();
  const inputs = { INPUT_CONTRACT: await deploySuccessor(node), INPUT_BADGE: "true" };
  const existing = { case: "1", contract: node.contract, created: "false" };
  const renamed = { ...ISSUE, html_url: ISSUE.html_url.replace("widgets", "gizmos") };
  expect((await workflow.run({ issue: renamed }, inputs)).outputs).toEqual(existing);

  comments.length = 0;
  expect((await workflow.run({}, inputs)).outputs).toEqual(existing);
  expect(comments[0].body).toContain(`api/badge?case=1&contract=${node.contract}`);
  expect(comments[0].body).toMatch(MERGE_RULES);
  expect(await read({ ...node, contract: inputs.INPUT_CONTRACT }, "get_task_count")).toBe(0);
});

test("a stranger's copy of the comment does not stop the funding", async ({ workflow }) => {
  const body = `<!-- proofworks case 9 on ${workflow.node.contract.toLowerCase()} -->`;
  workflow.comments.push({ body, user: { login: "stranger", type: "User" } });
  expect((await workflow.run()).outputs).toMatchObject({ case: "1", created: "true" });
});

test("nothing else funds a bounty", async ({ workflow }) => {
  for (const event of [
    { sender: { login: "triager" } },
    { sender: { login: "stranger" } },
    { label: { name: "bug" } },
    { action: "unlabeled" },
    { issue: { ...ISSUE, state: "closed" } },
    { issue: { ...ISSUE, pull_request: {} } },
  ]) {
    const run = await workflow.run(event);
    expect(run, run.log).toMatchObject({ ok: true, outputs: { case: "", created: "false" } });
  }
  expect([await caseCount(workflow), workflow.comments]).toEqual([0, []]);
});

test("a run that cannot fund fails with its reason and advertises nothing", async ({
  workflow,
}) => {
  for (const [event, inputs, reason] of [
    [{ repository: { full_name: "octo/widgets", private: true } }, {}, /private repository/],
    [{}, { INPUT_KEY: "" }, /key is not set/],
    [{}, { INPUT_SITE: "bounties.example" }, /site must be/],
    [{}, { INPUT_RPC: "" }, /either network or rpc/],
    [{}, { INPUT_REWARD: "-1" }, /negative|above zero|more than 0/i],
    [{}, { INPUT_REWARD: "11" }, /11 GEN/],
  ] as const) {
    expect(await workflow.run(event, inputs)).toMatchObject({
      ok: false,
      log: expect.stringMatching(reason),
    });
  }
  expect([await caseCount(workflow), workflow.comments]).toEqual([0, []]);
});

test("the issue is taken as labelled, and its text stays text", async ({
  workflow,
  github,
}, info) => {
  github.issue({ repo: "octo/widgets", number: 7, title: "Edited", body: "- [ ] Anything" });
  const title = `--yes "$(touch ran)" \`touch ran\`'; touch ran`;
  const body = "::error::from the issue\n- [ ] It is quiet";
  const { ok, log } = await workflow.run({ issue: { ...ISSUE, title, body } });
  expect(ok, log).toBe(true);
  expect(await read(workflow.node, "get_task", 1)).toMatchObject({ title, description: body });
  expect(existsSync(info.outputPath("ran"))).toBe(false);
  expect(log.replace(/^::stop-commands::(\S+)$.*^::\1::$/ms, "").trim()).toBe(
    "::notice::Funded case 1.",
  );
  expect(workflow.comments[0].body).not.toContain("touch");
});
