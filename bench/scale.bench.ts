import { generatePrivateKey, privateKeyToAddress } from "viem/accounts";
import { GEN, write } from "../e2e/harness/escrow.ts";
import { GitHub } from "../e2e/harness/github.ts";
import { type ChainNode, launchNode } from "../e2e/harness/node.ts";
import { test as base, report, whole } from "./fixtures.ts";
import { caseAtLimits, caseWithEntries, JURORS, SAY_DONE } from "./large.ts";
import { REPOSITORY, timeCommands, timeTools } from "./scale/commands.ts";
import { growTo } from "./scale/history.ts";
import { timeScreens } from "./scale/screens.ts";
import type { Cost, Timing } from "./scale/subject.ts";

const FUNDER_KEY = generatePrivateKey();
const FUNDER = privateKeyToAddress(FUNDER_KEY);
const DOORS = ["command", "tool", "screen"] as const;

type Timings = Record<(typeof DOORS)[number], Timing[]>;

interface Size {
  name: string;
  isDocket: boolean;
  /** Fills a new chain, and gives the case to work on. */
  fill: (node: ChainNode) => Promise<number>;
}

function docketOf(cases: number): Size {
  const fill = async (node: ChainNode): Promise<number> => {
    await write(node, FUNDER, "open_case", [{ title: "Say done", ...SAY_DONE }], GEN);
    await growTo(node, cases, FUNDER);
    return 1;
  };
  return { name: `at ${whole(cases)} cases`, isDocket: true, fill };
}

const SIZES: Size[] = [
  docketOf(50_000),
  { name: "on a case at every limit", isDocket: false, fill: (node) => caseAtLimits(node, FUNDER) },
  {
    name: "on a case with 1,000 entries",
    isDocket: false,
    fill: (node) => caseWithEntries(node, FUNDER, 1000),
  },
];

function shown(cost?: Cost): string {
  if (!cost) return "";
  return `${cost.seconds.toFixed(2)} s, ${whole(cost.runs)} runs, ${whole(cost.bytes / 1000)} KB`;
}

function print(size: Size, timings: Timings): void {
  console.log(`\n| ${size.name} | Cold | Warm |\n|---|---|---|`);
  for (const door of DOORS) {
    for (const { name, cold, warm, isRefused } of timings[door]) {
      console.log(
        `| ${door} ${name}${isRefused ? " (refused)" : ""} | ${shown(cold)} | ${shown(warm)} |`,
      );
    }
  }
}

const test = base.extend<{ measure: (size: Size) => Promise<Timings> }>({
  measure: ({ browser, app, relayTo }, use, info) =>
    use(async (size) => {
      const github = await new GitHub().start();
      github.issue({ repo: REPOSITORY, number: 1, title: "Fix it", body: "It must work." });
      const node = await launchNode(["--jurors", JURORS.join(), "--github", github.url]);
      try {
        const [id, folder] = [await size.fill(node), info.outputPath("homes")];
        await node.call("sandbox_fund", FUNDER, String(1000n * GEN));
        const subject = { node, id, funder: FUNDER_KEY, isDocket: size.isDocket, github, folder };
        const screen = await timeScreens(subject, browser, app, (await relayTo(node)).query);
        const timings = {
          screen,
          tool: await timeTools(subject),
          command: await timeCommands(subject),
        };
        print(size, timings);
        return timings;
      } finally {
        await Promise.all([node.stop(), github.stop()]);
      }
    }),
});

let small: Timings | undefined;

for (const size of SIZES) {
  test(`everything ${size.name}`, async ({ measure }) => {
    small ??= await measure(docketOf(1000));
    const large = await measure(size);
    for (const door of DOORS) {
      const { name, cold, warm } = large[door].reduce((a, b) =>
        b.cold.seconds > a.cold.seconds ? b : a,
      );
      const before = small[door].find((timing) => timing.name === name);
      report({
        measure: `The slowest ${door} ${size.name}`,
        target: door === "tool" ? "under 45 s" : "none",
        result: `\`${name}\`: ${shown(cold)}${warm ? `; warm ${warm.seconds.toFixed(2)} s` : ""}`,
        baseline: `${shown(before?.cold)} at 1,000 cases`,
        holds: door === "tool" ? cold.seconds < 45 : undefined,
      });
    }
  });
}
