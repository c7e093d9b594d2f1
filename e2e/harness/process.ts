import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

export interface Process {
  firstLine: string;
  pid?: number;
  stop(signal?: NodeJS.Signals): Promise<void>;
}

/** Starts a server program, which is ready once it has printed a line. */
export async function startProcess(
  program: string,
  args: string[],
  env: Record<string, string> = {},
): Promise<Process> {
  const child = spawn(program, args, {
    env: { PATH: process.env.PATH, ...env },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(child, "exit");
  const [firstLine] = await Promise.race([
    once(createInterface(child.stdout), "line"),
    exited.then(([code]) => Promise.reject(new Error(`${program} exited with ${code}`))),
  ]);
  return {
    firstLine,
    pid: child.pid,
    async stop(signal = "SIGKILL") {
      child.kill(signal);
      await exited;
    },
  };
}
