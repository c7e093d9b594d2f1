// Runs the action's script as a runner would: on a new machine each time, against a loopback GitHub and node.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { createAccount, generatePrivateKey } from "genlayer-js";
import type { Hex } from "viem";
import { GEN } from "./escrow.ts";
import { test as base, type ChainNode, expect } from "./index.ts";
import { cliPath, fromRoot } from "./paths.ts";
import { type Payload, Project, TOKEN } from "./project.ts";
import { forward, serve } from "./server.ts";

export const KEY = generatePrivateKey();
export const FUNDER = createAccount(KEY).address;

export interface Run {
  ok: boolean;
  log: string;
  outputs: Record<string, string>;
}

export interface Runner {
  /** Its `call`, like the action, passes the meter that fills `sent`. */
  node: ChainNode;
  project: Project;
  /** Every signed transaction that the node was given. */
  sent: Set<Hex>;
  /** Called as the node is given one, before the sender hears back. */
  onSend: () => void;
  /** The inputs of every run. */
  inputs: Record<string, string>;
  run(event: Payload, inputs?: Record<string, string>): Promise<Run>;
  /** Runs each in turn, and expects it to succeed. Gives the last run. */
  pass(...events: Payload[]): Promise<Run>;
  /** Ends the present run as a canceled job does. */
  kill(): void;
  /** Moves the chain's clock and GitHub's. */
  wait(seconds: number): Promise<void>;
}

export const test = base.extend<{ runner: Runner; nodeFlags: string[]; funds: bigint }>({
  nodeFlags: [[], { option: true }],
  funds: [10n * GEN, { option: true }],

  runner: async ({ github, startNode, nodeFlags, funds }, use, info) => {
    const node = await startNode(...nodeFlags);
    await node.call("sandbox_fund", FUNDER, String(funds));
    const project = new Project(github, "octo/widgets");
    const note = (method: string, [raw]: unknown[]): void => {
      if (method !== "eth_sendRawTransaction") return;
      runner.sent.add(raw as Hex);
      runner.onSend();
    };
    const meter = await serve(async (request) => {
      const reply = await forward(request, new URL(node.rpc).origin);
      for (const { method, params } of [JSON.parse(request.body)].flat())
        note(method, params ?? []);
      return reply;
    });
    let group = 0;

    const runner: Runner = {
      node: {
        ...node,
        call<T>(method: string, ...params: unknown[]): Promise<T> {
          note(method, params);
          return node.call(method, ...params);
        },
      },
      project,
      sent: new Set(),
      onSend: () => {},
      inputs: {
        INPUT_REWARD: "1.5",
        INPUT_KEY: `${KEY}\n`,
        INPUT_CONTRACT: node.contract,
        INPUT_RPC: meter.url + new URL(node.rpc).pathname,
        INPUT_SITE: "https://bounties.example/app",
        INPUT_LABEL: "bounty",
        INPUT_BADGE: "false",
        INPUT_TOKEN: TOKEN,
      },

      async run(event, inputs) {
        const machine = mkdtempSync(info.outputPath("run-"));
        const [eventFile, outputFile] = [join(machine, "event.json"), join(machine, "outputs")];
        writeFileSync(eventFile, JSON.stringify(event));
        writeFileSync(outputFile, "");
        const env = {
          PATH: process.env.PATH,
          TMPDIR: machine,
          RUNNER_TEMP: machine,
          GITHUB_API_URL: github.url,
          GITHUB_REPOSITORY: project.name,
          GITHUB_EVENT_PATH: eventFile,
          GITHUB_OUTPUT: outputFile,
          PROOFWORKS_BIN: cliPath,
          ...runner.inputs,
          ...inputs,
        };
        const job = spawn(fromRoot("action/run.sh"), {
          env,
          cwd: info.outputPath(),
          detached: true,
        });
        group = job.pid ?? 0;
        const [out, err, [code]] = await Promise.all([
          text(job.stdout),
          text(job.stderr),
          once(job, "exit"),
        ]);
        const lines = readFileSync(outputFile, "utf8").split("\n").filter(Boolean);
        await runner.wait(0);
        return {
          ok: code === 0,
          log: out + err,
          outputs: Object.fromEntries(lines.map((it) => it.split("="))),
        };
      },

      async pass(...events) {
        let run!: Run;
        for (const event of events) {
          run = await runner.run(event);
          expect(run.ok, run.log).toBe(true);
        }
        return run;
      },

      kill: () => void process.kill(-group, "SIGKILL"),

      async wait(seconds) {
        const { time } = await node.call<{ time: number }>("sandbox_info");
        project.now = await node.call(
          "sandbox_advanceTime",
          seconds + Math.max(project.now - time, 0),
        );
      },
    };
    await use(runner);
    await meter.stop();
  },
});
