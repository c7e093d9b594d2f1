import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { cliPath } from "../e2e/harness/paths.ts";

export interface Run {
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

/** Runs `proofworks`, and expects it to succeed. */
export async function run(
  args: string[],
  env: Record<string, string>,
  dialogue?: Dialogue,
): Promise<Run> {
  const start = performance.now();
  const timed = ["-c", 'TIMEFORMAT="%3U %3S"; time "$@"', "bash", cliPath, ...args];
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
  expect(code, stderr).toBe(0);
  const [user, system] = stderr.trim().split(/\s/).slice(-2).map(Number);
  return { stdout, stderr, seconds: (performance.now() - start) / 1000, cpuSeconds: user + system };
}

/** Each file under a folder, with the time of its last write. */
export function lastWrites(folder: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: "utf8" }).map(
    (name) => `${name} ${statSync(join(folder, name)).mtimeMs}`,
  );
}
