import { expect } from "@playwright/test";
import { GEN, read, unsigned } from "../e2e/harness/escrow.ts";
import type { ChainNode } from "../e2e/harness/node.ts";
import { person, sendAll } from "./chain.ts";

const people = (role: string, count: number): string[] =>
  Array.from({ length: count }, (_, n) => person(`${role} ${n}`));

export const JURORS = people("juror", 50);
export const SAY_DONE = { criteria: "The proof text must say done", evidence: "TEXT_SUBMISSION" };
const REVISIONS = 10;

/** In characters of four bytes. */
const longest = (characters: number): string => "𝔘".repeat(characters);

async function latest(node: ChainNode): Promise<{ id: number; sequence: number }> {
  const overview = await read(node, "get_overview");
  const { registry, sequence } = overview as { registry: { case_count: number }; sequence: number };
  return { id: registry.case_count, sequence };
}

/** Opens a case with every text, list and hearing as long as it may be, and gives its number. */
export async function caseAtLimits(node: ChainNode, creator: string): Promise<number> {
  const [funders, workers] = [[creator, ...people("co-funder", 19)], people("worker", 20)];
  const before = await latest(node);
  const id = before.id + 1;
  const [title, criteria] = [longest(160), longest(7000)];
  const milestones = workers.map(() => ({ title, criteria, share: 5 }));
  const terms = { title, description: criteria, criteria, milestones, max_revisions: REVISIONS };
  await sendAll(node, [
    unsigned(creator, "open_case", [{ ...terms, evidence: "TEXT_SUBMISSION" }], 10n * GEN),
    ...funders.slice(1).map((funder) => unsigned(funder, "fund_task", [id], GEN)),
  ]);
  for (const [index, worker] of workers.entries()) {
    for (let round = 0; round <= REVISIONS; round++) {
      const proof = [id, index + 1, "", `${round.toString(16)}${longest(4999)}`];
      const method = round === 0 ? "submit_milestone_proof" : "resubmit_milestone_proof";
      await node.call("sandbox_sendAs", unsigned(worker, method, proof));
      const words = longest(1000);
      const ruling = round < REVISIONS ? { revision: words } : { payout: 60, reason: words };
      await node.call("sandbox_ruleByHand", ruling);
      await node.call("sandbox_sendAs", unsigned(worker, "evaluate_milestone", [id, index + 1]));
    }
    const appeal = (funder: string): object =>
      unsigned(funder, "appeal_verdict", [id, index + 1, longest(1000)], 100n * GEN);
    for (const funder of funders) await node.call("sandbox_sendAs", appeal(funder));
  }
  const calls = funders.length + workers.length * (2 * (REVISIONS + 1) + funders.length);
  await expect.poll(() => latest(node)).toEqual({ id, sequence: before.sequence + calls });
  return id;
}

/** Opens a bounty with this many entries, of which every other has been rejected, and gives its number. */
export async function caseWithEntries(
  node: ChainNode,
  creator: string,
  entries: number,
): Promise<number> {
  const before = await latest(node);
  const id = before.id + 1;
  const calls = [
    unsigned(creator, "open_case", [{ title: "A race", ...SAY_DONE }], 10n * GEN),
    ...people("rival", entries).flatMap((rival, n) => [
      unsigned(rival, "submit_proof", [id, "", `Attempt ${n}, with its checksum ${person(rival)}`]),
      ...(n % 2 ? [unsigned(rival, "evaluate_task", [id])] : []),
    ]),
  ];
  await sendAll(node, calls);
  expect(await latest(node)).toEqual({ id, sequence: before.sequence + calls.length });
  return id;
}
