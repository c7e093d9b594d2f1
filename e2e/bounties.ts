// Merge bounties on a node, made without the app.

import { FUNDER } from "./cases.ts";
import { GEN, read, write } from "./harness/escrow.ts";
import type { ChainNode, GitHub } from "./harness/index.ts";

/** The dot is one that a host could take for a file's. */
export const REPO = "octo/widgets.js";
const DAY = 86_400;

/** Funds an issue with 2 GEN, and gives the case's number, which is also the issue's. */
export async function fundIssue(
  node: ChainNode,
  github: GitHub,
  terms: Record<string, string | number> = {},
  funder = FUNDER,
): Promise<number> {
  const id = Number(await read(node, "get_task_count")) + 1;
  const title = `Stop rattle ${id}`;
  const source_url = github.issue({ repo: REPO, number: id, title });
  const criteria = "The diff touches src/lib.rs";
  const all = { title, criteria, source: "GITHUB_ISSUE", source_url, ...terms };
  await write(node, funder, "open_case", [all], 2n * GEN);
  return id;
}

/** Has a pull request merged and approved. `body` is its description. */
export async function approve(
  node: ChainNode,
  github: GitHub,
  id: number,
  author: string,
  body = "",
): Promise<void> {
  const files = [{ filename: "src/lib.rs", patch: `@@ -1 +1 @@\n-old\n+new ${id}` }];
  const pull = github.pull({ repo: REPO, number: 100 + id, title: "Fix it", author, body, files });
  const { time } = await node.call<{ time: number }>("sandbox_info");
  github.merge(pull, { at: time + 5 });
  await write(node, FUNDER, "submit_proof", [id, pull, ""]);
  await write(node, FUNDER, "evaluate_task", [id]);
}

export async function settle(node: ChainNode, id: number): Promise<void> {
  await node.call("sandbox_advanceTime", 2 * DAY);
  await write(node, FUNDER, "finalize_task", [id]);
}
