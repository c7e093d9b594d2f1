import { setTimeout as sleep } from "node:timers/promises";
import { expect, type Page } from "@playwright/test";
import { GEN, unsigned } from "../e2e/harness/escrow.ts";
import { type ChainNode, launchNode } from "../e2e/harness/node.ts";
import { sampleCase } from "./chain.ts";
import { medianOf, report, test, whole } from "./fixtures.ts";

type Sandbox = Pick<ChainNode, "call" | "stop">;

const [CREATOR, WORKER, ...JURORS] = ["c0", "a0", "01", "02", "03"].map(
  (byte) => `0x${byte.repeat(20)}`,
);
const KILLS = 5;

/** The browser's sandbox, spoken to as the app speaks to it, from a page that does not run the app. */
async function startWorker(page: Page, app: string): Promise<Sandbox> {
  await page.goto(`${app}icon.svg`);
  const worker = await page.evaluateHandle(async () => {
    const started = new Worker("sandbox-worker_loader.js");
    await new Promise((ready) => started.addEventListener("message", ready, { once: true }));
    return started;
  });
  let ticket = 0;
  const call = async <T>(method: string, ...params: unknown[]): Promise<T> => {
    const text = JSON.stringify({ jsonrpc: "2.0", id: 1, method, params });
    const reply = await worker.evaluate(
      (target, message) =>
        new Promise<string>((answered) => {
          target.onmessage = ({ data }) => data[0] === message[0] && answered(data[1]);
          target.postMessage(message);
        }),
      [++ticket, text],
    );
    const { result, error } = JSON.parse(reply);
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  };
  await call("sandbox_start", { jurors: JURORS, samples: false });
  return { call, stop: () => worker.evaluate((target) => target.terminate()) };
}

async function isAccepted(sandbox: Sandbox, id: string): Promise<boolean> {
  const transaction = await sandbox.call<{ status: string } | null>("eth_getTransactionByHash", id);
  return ["ACCEPTED", "FINALIZED"].includes(transaction?.status ?? "");
}

async function send(sandbox: Sandbox, call: object): Promise<string> {
  const id = await sandbox.call<string>("sandbox_sendAs", call);
  await expect.poll(() => isAccepted(sandbox, id), { intervals: [2] }).toBe(true);
  return id;
}

/** From opening a case until the worker's balance has risen. The sandbox must have no cases yet. */
function timeToPayout(sandbox: Sandbox): Promise<number> {
  let id = 0;
  return medianOf(5, async () => {
    const start = performance.now();
    const terms = ["Say done", "", "The proof text must say done", "TEXT_SUBMISSION", 0, ""];
    for (const call of [
      unsigned(CREATOR, "create_task", terms, GEN),
      unsigned(WORKER, "submit_proof", [++id, "", "done"]),
      unsigned(WORKER, "evaluate_task", [id]),
      unsigned(CREATOR, "finalize_task", [id]),
      unsigned(WORKER, "withdraw", []),
    ]) {
      await send(sandbox, call);
    }
    const balance = (): Promise<bigint> =>
      sandbox.call<string>("eth_getBalance", WORKER, "latest").then(BigInt);
    await expect.poll(balance, { intervals: [2] }).toBe(BigInt(id) * GEN);
    return performance.now() - start;
  });
}

/** Kills the sandbox with writes under way, and counts the accepted ones that it has on reopening. */
async function survivors(
  start: () => Promise<Sandbox>,
): Promise<{ kept: number; accepted: number }> {
  const accepted: string[] = [];
  for (let kill = 0; kill < KILLS; kill++) {
    const sandbox = await start();
    for (let n = 1; n <= 20; n++) accepted.push(await send(sandbox, sampleCase(n)));
    for (let n = 1; n <= 20; n++) sandbox.call("sandbox_sendAs", sampleCase(n)).catch(() => {});
    await sleep(3 + 5 * kill);
    await sandbox.stop();
  }
  const sandbox = await start();
  let kept = 0;
  for (const id of accepted) kept += Number(await isAccepted(sandbox, id));
  await sandbox.stop();
  return { kept, accepted: accepted.length };
}

test("creation to payout", async ({ page, app }) => {
  const inBrowser = await timeToPayout(await startWorker(page, app));
  const node = await launchNode([]);
  const native = await timeToPayout(node).finally(node.stop);
  report({
    measure: "Sandbox in the browser, creation to payout",
    target: "under 1 s",
    result: `${whole(inBrowser)} ms`,
    baseline: `${whole(native)} ms on \`proofworks node\``,
    holds: inBrowser < 1000,
  });
});

test("killed in mid-write", async ({ page, app }, info) => {
  const inBrowser = await survivors(() => startWorker(page, app));
  const native = await survivors(() => launchNode(["--data", info.outputPath("chain")]));
  report({
    measure: `Accepted transactions kept through ${KILLS} kills in mid-write`,
    target: "all",
    result: `${inBrowser.kept} of ${inBrowser.accepted} in the browser`,
    baseline: `${native.kept} of ${native.accepted} on \`proofworks node\``,
    holds: [inBrowser, native].every(({ kept, accepted }) => kept === accepted),
  });
});
