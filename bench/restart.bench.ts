import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { read } from "../e2e/harness/escrow.ts";
import { launchNode } from "../e2e/harness/node.ts";
import { person } from "./chain.ts";
import { report, test, whole } from "./fixtures.ts";
import { caseAtLimits, JURORS } from "./large.ts";

test("a restart", async () => {
  const data = test.info().outputPath("data");
  const node = await launchNode(["--data", data, "--jurors", JURORS.join()]);
  try {
    await caseAtLimits(node, person("funder"));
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
