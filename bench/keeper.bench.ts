import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { generatePrivateKey } from "viem/accounts";
import { GEN, read, unsigned } from "../e2e/harness/escrow.ts";
import { expect, test } from "../e2e/harness/index.ts";
import { cliPath } from "../e2e/harness/paths.ts";
import { report, whole } from "./fixtures.ts";

const [REPO, FUNDER] = ["octo/widgets", `0x${"c0".repeat(20)}`];
const WAITING = 1000;

test("the keeper", async ({ github, startNode }, info) => {
  /** One pass, on a new chain whose newest case alone has been merged. */
  const firstPass = async (waiting: number): Promise<{ text: string; isJudged: boolean }> => {
    const [node, last] = [await startNode(), waiting + 1];
    const terms = { title: "Fix it", criteria: "The diff touches src/lib.rs", repository: REPO };
    const files = [{ filename: "src/lib.rs", patch: "@@ -1 +1 @@\n-old\n+new" }];
    let link = "";
    for (let number = 1; number <= last; number++) {
      link = github.pull({ repo: REPO, number, title: "Fix it", files });
      await node.call("sandbox_sendAs", unsigned(FUNDER, "open_case", [terms], GEN));
      await node.call("sandbox_sendAs", unsigned(FUNDER, "submit_proof", [number, link, ""]));
    }
    const status = (): Promise<unknown> =>
      read(node, "get_task", last).then((task) => Reflect.get(task as object, "status"), String);
    await expect.poll(status).toBe("SUBMITTED");
    github.merge(link);
    github.on(`/repos/${REPO}/pulls`, { body: [github.known(link)] });

    const env = {
      PROOFWORKS_RPC: node.rpc,
      PROOFWORKS_GITHUB: github.url,
      PROOFWORKS_KEY: generatePrivateKey(),
      PROOFWORKS_HOME: info.outputPath(`home-${waiting}`),
    };
    const [asked, start] = [github.requests.length, performance.now()];
    await promisify(execFile)(cliPath, ["keeper", "--once", "--yes"], { env });
    const text = `${whole(performance.now() - start)} ms, ${github.requests.length - asked} requests to GitHub`;
    return { text, isJudged: (await status()) === "APPROVED" };
  };

  const [alone, behind] = [await firstPass(0), await firstPass(WAITING)];
  report({
    measure: `The keeper judges a merge behind ${whole(WAITING)} cases that wait for one`,
    target: "in its first pass",
    result: behind.text,
    baseline: `${alone.text} with none waiting`,
    holds: behind.isJudged,
  });
});
