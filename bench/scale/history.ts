import { createHash } from "node:crypto";
import { expect } from "@playwright/test";
import { GEN, read, unsigned } from "../../e2e/harness/escrow.ts";
import type { ChainNode } from "../../e2e/harness/node.ts";
import { person } from "../chain.ts";
import { SAY_DONE } from "../large.ts";

const SYLLABLES =
  "an be cor dû es fi gra hu ish jo ken lo mé nu or pa ri sto tu ver 解析 ошиб".split(" ");
const BATCH = 100;

/** The same numbers in [0, 1) for the same case. */
function diceOf(id: number): () => number {
  const bytes = createHash("shake256", { outputLength: 1024 }).update(`case ${id}`).digest();
  let at = 0;
  return () => bytes.readUInt16LE(2 * at++) / 65_536;
}

/** What became of one case: most wait, and the rest were claimed, entered, paid, canceled or disputed. */
function story(id: number, account: string): object[] {
  const dice = diceOf(id);
  // A few funders, workers and repositories have most of the cases.
  const among = (count: number): number => Math.floor(count * dice() ** 3);
  const word = (): string =>
    Array.from({ length: 2 + among(3) }, () => SYLLABLES[among(SYLLABLES.length)]).join("");
  const words = (count: number): string => Array.from({ length: count }, word).join(" ");
  const funder = id % 100 === 1 ? account : person(`funder ${among(5000)}`);
  const worker = person(`worker ${among(5000)}`);
  const [title, description] = [words(3 + among(9)), words(10 + among(60))];
  const [reward, fate] = [(GEN / 100n) * BigInt(10 + among(50_000)), dice()];
  if (fate < 0.85) {
    const issue = `https://github.com/team-${among(40)}/project-${among(25)}/issues/${id}`;
    const terms = [title, description, words(8), "GITHUB_ISSUE", issue, "GITHUB_PR", 0, "", 2];
    const open = unsigned(funder, "create_case", terms, reward);
    if (fate < 0.03) return [open, unsigned(worker, "claim_task", [id])];
    return fate < 0.06 ? [open, unsigned(funder, "cancel_task", [id])] : [open];
  }
  const entered = [
    unsigned(funder, "open_case", [{ title, description, ...SAY_DONE }], reward),
    unsigned(worker, "submit_proof", [id, "", "done"]),
  ];
  if (fate < 0.95) return entered.slice(0, fate < 0.93 ? 1 : 2);
  const judged = [...entered, unsigned(worker, "evaluate_task", [id])];
  if (fate < 0.99) return [...judged, unsigned(funder, "finalize_task", [id])];
  if (fate < 0.995) return judged;
  return [...judged, unsigned(funder, "appeal_verdict", [id, 0, words(12)], reward)];
}

/** Adds cases until there are `to`. `account` funds one in a hundred. */
export async function growTo(node: ChainNode, to: number, account: string): Promise<void> {
  const from = Number(await read(node, "get_task_count"));
  const calls = Array.from({ length: to - from }, (_, n) => story(from + n + 1, account)).flat();
  const headers = { "content-type": "application/json" };
  let last: string | undefined;
  for (let sent = 0; sent < calls.length; sent += BATCH) {
    const batch = calls
      .slice(sent, sent + BATCH)
      .map((call, id) => ({ jsonrpc: "2.0", id, method: "sandbox_sendAs", params: [call] }));
    const reply = await fetch(node.rpc, { method: "POST", headers, body: JSON.stringify(batch) });
    // The node works on this batch while the one before is awaited, so its queue stays short and never empty.
    if (last) await decided(node, last);
    last = ((await reply.json()) as { result: string }[]).at(-1)?.result;
  }
  await decided(node, last);
}

function decided(node: ChainNode, id?: string): Promise<void> {
  const status = (): Promise<unknown> => node.call("gen_getTransactionStatus", id);
  return expect.poll(status, { intervals: [20] }).toMatch(/ACCEPTED|FINALIZED/);
}
