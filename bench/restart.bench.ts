import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { GEN, read, unsigned } from "../e2e/harness/escrow.ts";
import { launchNode } from "../e2e/harness/node.ts";
import { person, sendAll } from "./chain.ts";
import { report, test, whole } from "./fixtures.ts";

const people = (role: string, count: number): string[] =>
  Array.from({ length: count }, (_, n) => person(`${role} ${n}`));
const [FUNDERS, WORKERS, JURORS] = [
  people("funder", 20),
  people("worker", 20),
  people("juror", 50),
];
const REVISIONS = 10;

/** In characters of four bytes. */
const longest = (characters: number): string => "𝔘".repeat(characters);

test("a restart", async () => {
  const data = test.info().outputPath("data");
  const node = await launchNode(["--data", data, "--jurors", JURORS.join()]);
  try {
    const [title, criteria] = [longest(160), longest(7000)];
    const milestones = WORKERS.map(() => ({ title, criteria, share: 5 }));
    const terms = { title, description: criteria, criteria, milestones, max_revisions: REVISIONS };
    await sendAll(node, [
      unsigned(FUNDERS[0], "open_case", [{ ...terms, evidence: "TEXT_SUBMISSION" }], 10n * GEN),
      ...FUNDERS.slice(1).map((funder) => unsigned(funder, "fund_task", [1], GEN)),
    ]);
    for (const [index, worker] of WORKERS.entries()) {
      for (let round = 0; round <= REVISIONS; round++) {
        const proof = [1, index + 1, "", `${round.toString(16)}${longest(4999)}`];
        const method = round === 0 ? "submit_milestone_proof" : "resubmit_milestone_proof";
        await node.call("sandbox_sendAs", unsigned(worker, method, proof));
        const words = longest(1000);
        const ruling = round < REVISIONS ? { revision: words } : { payout: 60, reason: words };
        await node.call("sandbox_ruleByHand", ruling);
        await node.call("sandbox_sendAs", unsigned(worker, "evaluate_milestone", [1, index + 1]));
      }
      const appeal = (funder: string): object =>
        unsigned(funder, "appeal_verdict", [1, index + 1, longest(1000)], 100n * GEN);
      for (const funder of FUNDERS) await node.call("sandbox_sendAs", appeal(funder));
    }
    const calls = FUNDERS.length + WORKERS.length * (2 * (REVISIONS + 1) + FUNDERS.length);
    await expect.poll(() => read(node, "get_overview")).toMatchObject({ sequence: calls });
  } finally {
    await node.stop();
  }

  const again = await launchNode(["--data", data]);
  try {
    expect(await read(again, "get_task_count")).toBe(1);
    const status =
      process.platform === "linux" && readFileSync(`/proc/${again.pid}/status`, "utf8");
    const peak = (Number(/VmHWM:\s*(\d+)/.exec(status || "")?.[1]) * 1024) / 1e6;
    const journal = statSync(join(data, "journal")).size / 1e6;
    report({
      measure: "Peak memory of a node's restart, after filling one case to every limit",
      target: "under 200 MB",
      result: `${whole(peak)} MB, for a journal of ${whole(journal)} MB`,
      baseline: "0.1.0: 2,100 MB",
      holds: peak < 200,
    });
  } finally {
    await again.stop();
  }
});
