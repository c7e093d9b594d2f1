// The sandbox's worker by itself, driven through its message protocol from an empty page.
import type { BrowserContext, Page } from "@playwright/test";
import { abi } from "genlayer-js";
import type { CalldataEncodable } from "genlayer-js/types";
import { SAMPLES } from "./frame.ts";
import { expect, test } from "./harness/index.ts";

const CREATOR = `0x${"c1".repeat(20)}`;
const WORKER = `0x${"c2".repeat(20)}`;

interface Info {
  contract: string;
  epoch: number;
  judge: { kind: string };
}

interface Transaction {
  status: string;
  sandbox: { judge: string | null; notes: { message: string }[] };
}

type Send = (request: string) => Promise<string>;

function task(evidence: string, criteria: string): CalldataEncodable[] {
  return ["Say done", "", criteria, evidence, 0, ""];
}

function calldata(method: string, args: CalldataEncodable[]): string {
  return Buffer.from(abi.calldata.encode({ method, args })).toString("hex");
}

class Tab {
  constructor(readonly page: Page) {}

  static async open(context: BrowserContext): Promise<Tab> {
    const page = await context.newPage();
    await page.route("**/empty", (route) => route.fulfill({ contentType: "text/html", body: "" }));
    await page.goto("./empty");
    await page.evaluate(async () => {
      const worker = new Worker("sandbox-worker_loader.js");
      await new Promise((ready) => worker.addEventListener("message", ready, { once: true }));
      const waiting: ((reply: string) => void)[] = [];
      worker.onmessage = ({ data: [ticket, reply] }) => waiting[ticket](reply);
      const send: Send = (text) =>
        new Promise((reply) => worker.postMessage([waiting.push(reply) - 1, text]));
      Object.assign(window, { send });
    });
    return new Tab(page);
  }

  async call<T>(method: string, ...params: unknown[]): Promise<T> {
    const request = JSON.stringify({ jsonrpc: "2.0", id: 1, method, params });
    const reply = await this.page.evaluate(
      (text) => (window as unknown as { send: Send }).send(text),
      request,
    );
    const { result, error } = JSON.parse(reply);
    if (error) throw new Error(JSON.stringify(error));
    return result;
  }

  start(options: object = { samples: false }): Promise<Info> {
    return this.call("sandbox_start", options);
  }

  send(from: string, method: string, args: CalldataEncodable[], value = 0): Promise<string> {
    return this.call("sandbox_sendAs", { from, data: calldata(method, args), value });
  }

  async decided(id: string): Promise<Transaction> {
    await expect.poll(() => this.call("gen_getTransactionStatus", id)).not.toBe("PENDING");
    return this.call("eth_getTransactionByHash", id);
  }

  async read(method: string, args: CalldataEncodable[] = []): Promise<CalldataEncodable> {
    const { contract } = await this.call<Info>("sandbox_info");
    const data = abi.transactions.serialize([abi.calldata.encode({ method, args }), false]);
    const result = await this.call<string>("gen_call", { to: contract, data });
    return abi.calldata.decode(Buffer.from(result, "hex"));
  }

  async caseCount(): Promise<number> {
    return Number(await this.read("get_task_count"));
  }
}

const SAY_DONE = task("TEXT_SUBMISSION", "The proof text must say done");

test("it starts with the samples, and keeps its chain and judge across a reload", async ({
  context,
}) => {
  const first = await Tab.open(context);
  const { epoch } = await first.start({});
  await first.decided(await first.send(CREATOR, "create_task", SAY_DONE, 1));
  await first.call("sandbox_setJudge", { url: "http://localhost:11434", model: "tiny" });
  await first.page.close();

  const second = await Tab.open(context);
  expect(await second.start({})).toMatchObject({ epoch, judge: { kind: "model" } });
  expect(await second.caseCount()).toBe(SAMPLES + 1);
});

test("it draws jurors from its own beacon once its clock has moved, with no network", async ({
  context,
}) => {
  const tab = await Tab.open(context);
  const jurors = Array.from({ length: 9 }, (_, at) => `0x${String(at + 1).repeat(40)}`);
  await tab.start({ jurors });
  await context.setOffline(true);
  await tab.call("sandbox_advanceTime", 86_400);
  await tab.decided(await tab.send(WORKER, "draw_jurors", [4]));
  const appeal = (await tab.read("get_task", [4])) as Map<string, string>;
  const seated = [1, 2, 3].map((seat) => appeal.get(`juror${seat}`));
  expect(jurors.filter((juror) => seated.includes(juror))).toHaveLength(3);
});

test("two tabs that start and write at once share one chain", async ({ context }) => {
  const tabs = await Promise.all([Tab.open(context), Tab.open(context)]);
  const [left, right] = await Promise.all(tabs.map((tab) => tab.start()));
  expect(left.epoch).toBe(right.epoch);

  const write = async (tab: Tab): Promise<Transaction> =>
    tab.decided(await tab.send(CREATOR, "create_task", SAY_DONE, 1));
  await Promise.all(Array.from({ length: 20 }, (_, turn) => write(tabs[turn % 2])));
  for (const tab of tabs) {
    expect(await tab.caseCount()).toBe(20);
    expect(await tab.call("eth_getBalance", left.contract)).toBe("0x14");
  }
  await tabs[0].call("sandbox_reset");
  expect(await tabs[1].caseCount()).toBe(0);
});

test("a judging that its tab left unfinished is taken over by another", async ({
  context,
  model,
}) => {
  const [closing, staying] = await Promise.all([Tab.open(context), Tab.open(context)]);
  await closing.start();
  await closing.call("sandbox_setJudge", { url: model.url, model: "tiny" });
  const asked = new Promise((resolve) => closing.page.route(`${model.url}/**`, resolve));
  await closing.send(CREATOR, "create_task", SAY_DONE, 1);
  await closing.send(WORKER, "submit_proof", [1, "", "done"]);
  const id = await closing.send(WORKER, "evaluate_task", [1]);
  await asked;

  await staying.start();
  await staying.call("sandbox_setJudge", null);
  expect(await staying.call("gen_getTransactionStatus", id)).toBe("PENDING");
  await closing.page.close();
  expect((await staying.decided(id)).sandbox.judge).toBe("checker");
});

test("a page that the browser may not read points to the node", async ({ context }) => {
  const tab = await Tab.open(context);
  await tab.page.route("https://example.org/**", (route) => route.abort());
  await tab.start();
  await tab.send(CREATOR, "create_task", task("URL_DOCUMENT", "The page must say done"), 1);
  const { sandbox } = await tab.decided(
    await tab.send(WORKER, "submit_proof", [1, "https://example.org/", ""]),
  );
  expect(sandbox.notes[0].message).toContain("proofworks node");
});

test("data from a later version is kept until the user discards it", async ({ context }) => {
  const tab = await Tab.open(context);
  await tab.start();
  await tab.page.evaluate(async () => {
    const opening = indexedDB.open("proofworks-sandbox");
    await new Promise((opened) => opening.addEventListener("success", opened));
    const writing = opening.result.transaction("journal", "readwrite");
    writing.objectStore("journal").add(new Uint8Array([255]));
    await new Promise((written) => writing.addEventListener("complete", written));
  });
  for (const reader of [tab, await Tab.open(context)])
    await expect(reader.start()).rejects.toThrow("-32010");
  await tab.start({ samples: false, discard: true });
  expect(await tab.caseCount()).toBe(0);
});
