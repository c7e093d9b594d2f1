import { mkdirSync, mkdtempSync } from "node:fs";
import { expect } from "@playwright/test";
import { generatePrivateKey, privateKeyToAddress } from "viem/accounts";
import { GEN } from "../../e2e/harness/escrow.ts";
import { person } from "../chain.ts";
import { attempt, type Dialogue, toolCall } from "../command.ts";
import { costOf, type Subject, type Timing } from "./subject.ts";

export const REPOSITORY = "team-0/project-0";
/** The exit code of a call that the rules refuse. */
const REFUSED = 3;

type Key = `0x${string}`;

/** Times runs of `proofworks`, each in a new home. */
class Stopwatch {
  readonly timings: Timing[] = [];
  readonly #subject: Subject;

  constructor(subject: Subject) {
    this.#subject = subject;
  }

  async newKey(): Promise<Key> {
    const key = generatePrivateKey();
    await this.#subject.node.call("sandbox_fund", privateKeyToAddress(key), String(1000n * GEN));
    return key;
  }

  /** Gives what the first run printed. */
  async time(name: string, key: Key, args: string[], runs: 1 | 2, dialogue?: Dialogue) {
    const { node, github, folder } = this.#subject;
    mkdirSync(folder, { recursive: true });
    const env = {
      PROOFWORKS_RPC: node.rpc,
      PROOFWORKS_GITHUB: github.url,
      PROOFWORKS_KEY: key,
      PROOFWORKS_HOME: mkdtempSync(`${folder}/home-`),
    };
    let [printed, isRefused] = ["", false];
    const once = async (): Promise<number> => {
      const { code, stdout, stderr, seconds } = await attempt(args, env, dialogue);
      expect([0, REFUSED], `${name}: ${stderr}`).toContain(code);
      // A tool's failure has a code only if the rules refused it.
      const result = dialogue && JSON.parse(stdout.trim().split("\n")[1]).result;
      if (result?.isError) expect(stdout, name).toMatch(/"code":"(?!UNDER_WAY)[A-Z_]+"/);
      [printed, isRefused] = [printed || stdout, code === REFUSED || result?.isError === true];
      return seconds;
    };
    const cold = await costOf(node, once);
    const warm = runs === 2 ? await costOf(node, once) : undefined;
    this.timings.push({ name, cold, warm, isRefused });
    return printed;
  }
}

/** Every command that reads a contract, but for `github`, `deploy` and `sandbox`. The writes take an entry as far as a hearing. */
export async function timeCommands(subject: Subject): Promise<Timing[]> {
  const [watch, { id, funder, github }] = [new Stopwatch(subject), subject];
  const [worker, stranger] = [await watch.newKey(), await watch.newKey()];
  const words = (line: string): string[] => line.replace(/\bN\b/, String(id)).split(" ");
  const name = (line: string): string => line.replace(/ (--entry|-m|--grounds|0x|http).*/, "");
  const read = (line: string) => watch.time(name(line), funder, words(line), 2);
  const write = (key: Key, line: string) =>
    watch.time(name(line), key, [...words(line), "--yes", "--json", "--no-wait"], 1);

  const hook = `${github.url}/hook --once --dry-run`;
  const onDocket = [
    "list",
    "list --json",
    "search storiver --sort reward",
    "list --mine",
    "list --needs-me",
    `repo ${REPOSITORY}`,
    `watch --webhook ${hook}`,
    "keeper --dry-run",
    "keeper --dry-run --mine",
    "status",
    "leaders",
    "wire",
    "link --text octocat",
  ];
  const onCase = ["show N", "show N --json", "manifest N", "preview N -m 1"];
  for (const line of [...(subject.isDocket ? onDocket : []), "account", "export", ...onCase]) {
    await read(line);
  }
  await watch.time("check N", worker, words("check N done -m 1"), 2);
  await read(`watch N --webhook ${hook}`);
  if (subject.isDocket) {
    const terms = "--title Done --evidence text --criteria Done --reward 1";
    await watch.time("open", funder, words(`open ${terms} --yes`), 1);
    await watch.time(
      "open --once",
      funder,
      words(`open --issue ${REPOSITORY}#1 --reward 1 --once --yes`),
      2,
    );
    await write(stranger, "faucet");
    await write(stranger, `owner treasury ${person("treasury")}`);
  }

  for (const line of ["amend N --title Done", "extend N 400d", "fund N 1", "leave N"]) {
    await write(funder, line);
  }
  for (const line of ["claim N", "drop N", "submit N begun -m 1", "unsubmit N -m 1"]) {
    await write(stranger, line);
  }
  await write(worker, "claim N");
  await write(worker, `team N ${privateKeyToAddress(worker)}=60 ${person("teammate")}=40`);
  const { entry } = JSON.parse(await write(worker, "submit N done -m 1"));
  await subject.node.call("sandbox_ruleByHand", { payout: 80, reason: "Most of it is done." });
  const onEntry: [Key, string][] = [
    [worker, "evaluate N"],
    [worker, "record N"],
    [worker, "escalate N --grounds Judge"],
    [worker, "reset N"],
    [worker, "refund N"],
    [funder, "appeal N --grounds Less"],
    [stranger, "flag N --grounds Less"],
    [worker, "answer N --grounds More"],
    [worker, "agree N 60"],
    [stranger, "draw N"],
    [stranger, "vote N 60 --reason Fair"],
    [worker, "finalize N"],
    [funder, "award N 100 --dry-run"],
  ];
  for (const [key, line] of onEntry) await write(key, `${line} --entry ${entry}`);
  for (const line of ["release N", "tip N 1", "cancel N --dry-run", "withdraw"])
    await write(funder, line);
  return watch.timings;
}

/** Every tool of the MCP server, each from a server's start to its answer. */
export async function timeTools(subject: Subject): Promise<Timing[]> {
  const [watch, { id, funder, isDocket }] = [new Stopwatch(subject), subject];
  const agent = await watch.newKey();
  const call = (name: string, key: Key, given: object, runs: 1 | 2) =>
    watch.time(
      name,
      key,
      ["mcp", "--spend-limit", "1000"],
      runs,
      toolCall(name.split(" ")[0], given),
    );
  const onMilestone = { case: id, milestone: 1 };
  const [work, grounds] = [
    { ...onMilestone, text: "half done" },
    { ...onMilestone, grounds: "More" },
  ];

  if (isDocket) {
    await call("find_work", agent, {}, 2);
    await call("find_work with words", agent, { query: "storiver" }, 2);
    await call("find_work of one's own", funder, { mine: true }, 2);
    await call("get_link_text", agent, { login: "octocat" }, 2);
  }
  await call("get_account", agent, {}, 2);
  await call("get_manifest", agent, { case: id }, 2);
  await call("check_evidence", agent, work, 2);
  const writes: [string, object][] = [
    ["claim", { case: id }],
    ["set_team", { case: id, members: [{ address: privateKeyToAddress(agent), percent: 100 }] }],
    ["submit", work],
    ["record", onMilestone],
    ["escalate", grounds],
    ["refund", onMilestone],
    ["evaluate", onMilestone],
    ["appeal", grounds],
    ["answer", grounds],
    ["flag", grounds],
    ["draw", onMilestone],
    ["agree", { ...onMilestone, percent: 60 }],
    ["finalize", onMilestone],
    ["unsubmit", onMilestone],
    ["amend", { case: id, propose: 'title = "Done"' }],
    ["release", { case: id }],
    ["drop", { case: id }],
    ["cancel", { case: id }],
    ["link", { url: `https://gist.github.com/octocat/${"a".repeat(32)}` }],
    ["withdraw", {}],
  ];
  for (const [name, given] of writes) {
    if (name === "evaluate")
      await subject.node.call("sandbox_ruleByHand", { payout: 20, reason: "Begun." });
    await call(name, agent, given, 1);
  }
  return watch.timings;
}
