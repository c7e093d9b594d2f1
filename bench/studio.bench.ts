import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "@playwright/test";
import { GEN, unsigned } from "../e2e/harness/escrow.ts";
import { type ChainNode, launchNode } from "../e2e/harness/node.ts";
import { button } from "../e2e/steps.ts";
import { person, sampleCase, sendAll } from "./chain.ts";
import { run } from "./command.ts";
import { report, test, whole } from "./fixtures.ts";

const [FUNDER, WORKER] = [person("payer"), person("worker")];

async function onStudio(calls: object[], measure: (node: ChainNode) => Promise<void>) {
  const node = await launchNode(["--kind", "studio"]);
  try {
    await sendAll(node, calls);
    await measure(node);
  } finally {
    await node.stop();
  }
}

function traffic(node: ChainNode): Promise<Record<string, number>> {
  return node.call("sandbox_traffic");
}

function paidCase(id: number): object[] {
  const criteria = "The proof text must say done";
  const terms = { title: `Say done for release ${id}`, criteria, evidence: "TEXT_SUBMISSION" };
  return [
    unsigned(FUNDER, "open_case", [terms], GEN),
    unsigned(WORKER, "submit_proof", [id, "", "done"]),
    unsigned(WORKER, "evaluate_task", [id]),
    unsigned(FUNDER, "finalize_task", [id]),
  ];
}

test("the whole docket", async ({ page, app, relayTo }, info) => {
  const cases = Array.from({ length: 10_000 }, (_, n) => sampleCase(n + 1));
  await onStudio(cases, async (node) => {
    const env = { PROOFWORKS_RPC: node.rpc, PROOFWORKS_HOME: info.outputPath("home") };
    const listed = await run(["list", "--sort", "oldest"], env);
    expect(listed.stderr).toContain("of 10000");
    const { replyBytes, runs, limited } = await traffic(node);
    // Studio counts a contract's runs over 10 seconds, and the app cannot know of the command's.
    await sleep(10_000);
    const [{ query }, start] = [await relayTo(node), performance.now()];
    await page.goto(app + query);
    await page.getByText(/^10000 cases$/).waitFor({ timeout: 300_000 });
    const inApp = (performance.now() - start) / 1000;
    report({
      measure: "The whole docket of 10,000 cases on `--kind studio`",
      target: "2 MB and 10 s",
      result: `${(replyBytes / 1e6).toFixed(2)} MB in ${runs} runs; ${listed.seconds.toFixed(1)} s by \`list\`, ${inApp.toFixed(1)} s in the app`,
      baseline: "0.1.0: 7.4 MB and 29 s",
      holds: replyBytes <= 2e6 && Math.max(listed.seconds, inApp) <= 10 && limited === 0,
    });
  });
});

test("a docket that compresses badly", async () => {
  const unlike = (n: number): object => sampleCase(n, person(`title ${n}`), person(`funder ${n}`));
  const cases = Array.from({ length: 10_000 }, (_, n) => unlike(n + 1));
  await onStudio(cases, async (node) => {
    const env = { PROOFWORKS_RPC: node.rpc, PROOFWORKS_HOME: test.info().outputPath("home") };
    const { seconds } = await run(["list"], env);
    const { replyBytes } = await traffic(node);
    report({
      measure: "The same with a random title and a new funder for each case",
      target: "2 MB and 10 s",
      result: `${(replyBytes / 1e6).toFixed(2)} MB; ${seconds.toFixed(1)} s by \`list\``,
      baseline: "none",
      holds: replyBytes <= 2e6 && seconds <= 10,
    });
  });
});

test("an export", async ({ page, app, relayTo }, info) => {
  const cases = Array.from({ length: 1000 }, (_, n) => paidCase(n + 1));
  await onStudio(cases.flat(), async (node) => {
    const env = { PROOFWORKS_RPC: node.rpc, PROOFWORKS_HOME: info.outputPath("home") };
    const { stdout, stderr, seconds } = await run(["export", FUNDER], env);
    expect(stdout.match(/,SPENT,/g)).toHaveLength(1000);
    const steps = stderr.match(/\d+%/g)?.length ?? 0;
    const measure = "Export of 1,000 paid cases on `--kind studio`";
    const [target, baseline] = ["20 s, with progress", "0.1.0: over 720 s, with none"];
    const result = `${seconds.toFixed(1)} s, ${whole(steps)} steps shown`;
    report({ measure, target, result, baseline, holds: seconds <= 20 && steps > 0 });

    await sleep(10_000);
    await page.goto(`${app}account/${FUNDER}${(await relayTo(node)).query}`);
    await expect(button(page, "Export as CSV")).toBeEnabled();
    const [saved, start] = [page.waitForEvent("download", { timeout: 300_000 }), performance.now()];
    await button(page, "Export as CSV").click();
    const shown = page.getByText(/Reading the ledger: \d+%/).waitFor({ timeout: 20_000 });
    const isShown = shown.then(() => true).catch(() => false);
    await saved;
    const inApp = (performance.now() - start) / 1000;
    report({
      measure: "The same in the app, from the press",
      target,
      result: `${inApp.toFixed(1)} s, ${(await isShown) ? "with" : "without"} progress`,
      baseline,
      holds: inApp <= 20 && (await isShown),
    });
  });
});
