import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { cliPath } from "../e2e/harness/paths.ts";

export interface Run {
  code: number;
  stdout: string;
  stderr: string;
  seconds: number;
  /** User and system time of the whole process. */
  cpuSeconds: number;
}

/** A server's input, which is closed once its output matches. */
export interface Dialogue {
  input: string;
  until: RegExp;
}

/** What an MCP client says to make one call. */
export function toolCall(name: string, given: object = {}): Dialogue {
  const clientInfo = { name: "bench", version: "1" };
  const params = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo };
  const messages = [
    { id: 1, method: "initialize", params },
    { method: "notifications/initialized" },
    { id: 2, method: "tools/call", params: { name, arguments: given } },
  ];
  const lines = messages.map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  return { input: lines.join(""), until: /"id":2/ };
}

/** Runs `proofworks`, and expects it to succeed. */
export async function run(...given: Parameters<typeof attempt>): Promise<Run> {
  const ran = await attempt(...given);
  expect(ran.code, ran.stderr).toBe(0);
  return ran;
}

export async function attempt(
  args: string[],
  env: Record<string, string>,
  dialogue?: Dialogue,
): Promise<Run> {
  const start = performance.now();
  const timed = ["--norc", "-c", 'TIMEFORMAT="%3U %3S"; time "$@"', "bash", cliPath, ...args];
  const child = spawn("bash", timed, { env: { PATH: process.env.PATH, ...env } });
  let [stdout, stderr] = ["", ""];
  child.stdout.setEncoding("utf8").on("data", (text) => {
    stdout += text;
    if (dialogue?.until.test(stdout)) child.stdin.end();
  });
  child.stderr.setEncoding("utf8").on("data", (text) => {
    stderr += text;
  });
  if (dialogue) child.stdin.write(dialogue.input);
  const [code] = await once(child, "close");
  const [user, system] = stderr.trim().split(/\s/).slice(-2).map(Number);
  const seconds = (performance.now() - start) / 1000;
  return { code, stdout, stderr, seconds, cpuSeconds: user + system };
}

/** Each file under a folder, with the time of its last write. */
export function lastWrites(folder: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: "utf8" }).map(
    (name) => `${name} ${statSync(join(folder, name)).mtimeMs}`,
  );
}
