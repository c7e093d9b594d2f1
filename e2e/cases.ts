// Filling a node's docket.

import { GEN, read, unsigned } from "./harness/escrow.ts";
import { type ChainNode, expect } from "./harness/index.ts";

export const FUNDER = `0x${"c0".repeat(20)}`;

/** Opens a case for each title, the first for 1 GEN, the second for 2, and so on. */
export async function openCases(node: ChainNode, titles: string[]): Promise<void> {
  const before = Number(await read(node, "get_task_count"));
  for (const [at, title] of titles.entries()) {
    const terms = [title, "", "The proof text must say done", "TEXT_SUBMISSION", 0, ""];
    await node.call("sandbox_sendAs", unsigned(FUNDER, "create_task", terms, GEN * BigInt(at + 1)));
  }
  await expect.poll(() => read(node, "get_task_count")).toBe(before + titles.length);
}

export function numbered(count: number): string[] {
  return Array.from({ length: count }, (_, at) => `${at % 2 ? "Even" : "Odd"} task ${at + 1}`);
}
