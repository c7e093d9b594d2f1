import type { GitHub } from "../../e2e/harness/github.ts";
import type { ChainNode } from "../../e2e/harness/node.ts";

/** What is measured: one case, on a chain that has a docket around it. */
export interface Subject {
  node: ChainNode;
  /** A bounty for a text, whose first milestone takes entries. */
  id: number;
  /** The key that funded it. */
  funder: `0x${string}`;
  /** Whether the docket is measured too, or only the case. */
  isDocket: boolean;
  github: GitHub;
  /** Where the commands' homes are made. */
  folder: string;
}

export interface Cost {
  seconds: number;
  /** Of the contract, without a transaction. A Studio takes a second for each. */
  runs: number;
  bytes: number;
}

export interface Timing {
  name: string;
  /** With nothing cached. */
  cold: Cost;
  /** The same again. A write has none. */
  warm?: Cost;
  /** The rules did not allow it, so it ended before anything was sent. */
  isRefused?: boolean;
}

/** `work` gives its own seconds. */
export async function costOf(node: ChainNode, work: () => Promise<number>): Promise<Cost> {
  const traffic = (): Promise<Record<string, number>> => node.call("sandbox_traffic");
  const [before, seconds, after] = [await traffic(), await work(), await traffic()];
  return { seconds, runs: after.runs - before.runs, bytes: after.replyBytes - before.replyBytes };
}
