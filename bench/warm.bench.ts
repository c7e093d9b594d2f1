import { expect } from "@playwright/test";
import { generatePrivateKey } from "viem/accounts";
import { lastWrites, run, toolCall } from "./command.ts";
import { medianOf, report, test, whole } from "./fixtures.ts";

test("warm commands", async ({ chainOf }, info) => {
  const home = info.outputPath("home");
  const env = {
    PROOFWORKS_RPC: (await chainOf(10_000)).rpc,
    PROOFWORKS_KEY: generatePrivateKey(),
    PROOFWORKS_HOME: home,
  };
  const commands = [
    () => run(["list"], env),
    () => run(["mcp"], env, toolCall("find_work")),
    () => run(["keeper", "--once", "--yes"], env),
  ];
  const outputs: string[] = [];
  for (const command of commands) outputs.push((await command()).stdout);
  expect(outputs).toEqual([
    expect.stringContaining("#10000"),
    expect.stringContaining('"matches":10000'),
    "",
  ]);

  const [before, times] = [lastWrites(home), [] as number[]];
  for (const command of commands) {
    times.push(await medianOf(5, async () => 1000 * (await command()).cpuSeconds));
  }
  const written = lastWrites(home).filter((file) => !before.includes(file)).length;
  report({
    measure: "CPU of a warm `list`, `find_work` and idle keeper pass, 10,000 cases",
    target: "50 ms, and nothing written",
    result: `${times.map(whole).join(", ")} ms; ${written} files written`,
    baseline: "0.1.0: 200 ms, and 4.9 MB written",
    holds: Math.max(...times) <= 50 && written === 0,
  });
});
