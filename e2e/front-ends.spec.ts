// The app, the command line and the MCP server, side by side on one node.

import { execFile, spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { FUNDER } from "./cases.ts";
import { arriveAt, rows } from "./frame.ts";
import { GEN, write } from "./harness/escrow.ts";
import { type ChainNode, expect, test } from "./harness/index.ts";
import { cliPath } from "./harness/paths.ts";
import { field, panel } from "./steps.ts";

type Row = { id: number };

function environment(node: ChainNode): Record<string, string> {
  return { PROOFWORKS_RPC: node.rpc, PROOFWORKS_HOME: test.info().outputPath("home") };
}

async function printed<T>(node: ChainNode, ...args: string[]): Promise<T> {
  const options = { env: environment(node) };
  return JSON.parse((await promisify(execFile)(cliPath, [...args, "--json"], options)).stdout);
}

/** Calls one tool of a newly started server, and takes the marks off strangers' text. */
async function called<T>(node: ChainNode, name: string, args: object): Promise<T> {
  const server = spawn(cliPath, ["mcp"], {
    env: environment(node),
    stdio: ["pipe", "pipe", "ignore"],
  });
  const replies = createInterface(server.stdout)[Symbol.asyncIterator]();
  const send = (message: object) =>
    server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  try {
    const clientInfo = { name: "test", version: "1" };
    const params = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo };
    send({ id: 1, method: "initialize", params });
    await replies.next();
    send({ method: "notifications/initialized" });
    send({ id: 2, method: "tools/call", params: { name, arguments: args } });
    const reply = JSON.parse((await replies.next()).value, (_, value) => value?.untrusted ?? value);
    return reply.result.structuredContent;
  } finally {
    server.kill();
  }
}

async function fundIssue(node: ChainNode, title: string, issue: string, gen: bigint) {
  const source = ["GITHUB_ISSUE", `https://github.com/${issue}`, "GITHUB_PR"];
  await write(node, FUNDER, "create_case", [title, "", "It works", ...source, 0, "", 2], gen * GEN);
}

test("a search finds the same rows in every front end", async ({ page, startNode }) => {
  const node = await startNode();
  await fundIssue(node, "Fix the parser", "octo/app/issues/7", 2n);
  await fundIssue(node, "Parser docs", "octo/app-docs/issues/70", 5n);
  await fundIssue(node, "ÉCLAIR theme", "acme/app/issues/7", 3n);
  await fundIssue(node, "Canceled parser", "octo/app/issues/8", 9n);
  await write(node, FUNDER, "cancel_task", [4]);
  await arriveAt(page, node);

  const searches = [
    { ids: [2, 3, 1] },
    { q: "PARSER", ids: [2, 1] },
    { q: "éclair", ids: [3] },
    { q: "#1", ids: [1] },
    { q: FUNDER.slice(0, 8), min: "2,5", ids: [2, 3] },
    { q: "github.com/Octo/app/issues/7#top", ids: [1] },
    { repo: "octo", ids: [2, 1] },
    { repo: "octo/app", ids: [1] },
    { repo: "git@github.com:octo/app-docs.git", ids: [2] },
    { q: "parser", repo: "acme", ids: [] },
  ];
  // What `find_work` always asks for.
  await field(page, "Status").selectOption("open");
  await field(page, "Sort by").selectOption("reward");
  for (const { q = "", repo = "", min = "0", ids } of searches) {
    await field(page, "Search cases").fill(q);
    await field(page, "Repository").fill(repo);
    await field(page, "At least (GEN)").fill(min);
    await expect(rows(page).locator(".case-id")).toHaveText(ids.map((id) => `#${id}`));

    const flags = ["--repo", repo, "--min-reward", min, "--status", "open", "--sort", "reward"];
    const listed = await printed<Row[]>(node, "list", q, ...flags);
    expect(listed.map(({ id }) => id)).toEqual(ids);
    const wanted = { query: q, repository: repo, min_reward: min };
    expect((await called<{ cases: Row[] }>(node, "find_work", wanted)).cases).toEqual(listed);
  }

  for (const [status, ids] of [
    ["closed", [4]],
    ["active", [1, 2, 3]],
    ["open,canceled", [1, 2, 3, 4]],
  ] as const) {
    await page.goto(`./?status=${status}&sort=oldest`);
    await expect(rows(page).locator(".case-id")).toHaveText(ids.map((id) => `#${id}`));
    await expect(field(page, "Status")).toHaveValue(status);
    const listed = await printed<Row[]>(node, "list", "--status", status, "--sort", "oldest");
    expect(listed.map(({ id }) => id)).toEqual(ids);
  }
});

test("a case has the same manifest in every front end", async ({ page, startNode }) => {
  const node = await startNode();
  await fundIssue(node, "Fix the parser", "octo/app/issues/7", 2n);
  await arriveAt(page, node);
  await rows(page).click();
  await page.getByText("Manifest for agents").click();
  const inApp = JSON.parse(await panel(page, "Terms").locator("pre").innerText());
  expect(inApp).toMatchObject({
    id: 1,
    named_jurors: [],
    situation: "Funded, and open to any worker.",
  });

  const same = { ...inApp, now: expect.any(Number) };
  expect(await printed(node, "manifest", "1")).toEqual(same);
  const forAgents = { notice: expect.any(String), cut: false, entry_count: 0, next_offset: null };
  expect(await called(node, "get_manifest", { case: 1 })).toEqual({ ...same, ...forAgents });
});
