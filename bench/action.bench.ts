import { expect } from "@playwright/test";
import { GEN, read } from "../e2e/harness/escrow.ts";
import { test } from "../e2e/harness/runner.ts";
import { sampleCase } from "./chain.ts";
import { medianOf, report, whole } from "./fixtures.ts";

const [BOUNTIES, OTHERS] = [200, 10_000];

test.use({ funds: 1000n * GEN });

test("the action", async ({ runner, github }) => {
  const { node, project } = runner;
  let issues = 0;
  const label = (): Record<string, unknown> => {
    project.open(++issues, "Stop the rattle", '- [ ] The diff adds "quiet()"');
    return project.label(issues, "maintainer");
  };
  const timed = (event: () => Record<string, unknown>): Promise<number> =>
    medianOf(5, async () => {
      const start = performance.now();
      await runner.pass(event());
      return performance.now() - start;
    });
  const quietRun = async (): Promise<string> => {
    const asked = github.requests.length;
    const time = await timed(() => project.schedule());
    return `${whole(time)} ms, ${(github.requests.length - asked) / 5} requests to GitHub`;
  };

  const [first, quietAtFirst] = [await timed(label), await quietRun()];
  while (issues < BOUNTIES) await runner.pass(label());
  for (let sent = 0; sent < OTHERS; sent += 100) {
    await Promise.all(
      Array.from({ length: 100 }, (_, n) => node.call("sandbox_sendAs", sampleCase(sent + n + 1))),
    );
    await expect
      .poll(() => read(node, "get_task_count"), { intervals: [20] })
      .toBe(BOUNTIES + sent + 100);
  }
  report({
    measure: `The action's hourly run with nothing to do, ${BOUNTIES} bounties among ${whole(OTHERS)} cases`,
    target: "none",
    result: await quietRun(),
    baseline: `${quietAtFirst} with 5`,
  });
  report({
    measure: "The same, from a label to the funded bounty's comment",
    target: "none",
    result: `${whole(await timed(label))} ms`,
    baseline: `${whole(first)} ms on an empty contract`,
  });
});
