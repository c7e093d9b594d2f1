// Funds one bounty for the issue that a maintainer has just labelled, and comments with its link.

import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { appendFileSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Repository } from "./github.js";

const MARKER = /^<!-- proofworks case (\d+) on (0x[0-9a-f]{40}) -->/;

/**
 * @typedef {object} Event
 * @property {string} action
 * @property {{ name: string }} [label]
 * @property {{ number: number, html_url: string, state: string, pull_request?: object }} [issue]
 * @property {{ full_name: string, private: boolean }} repository
 * @property {{ login: string }} sender
 */

/**
 * @typedef {object} Case
 * @property {number} id
 * @property {boolean} created
 * @property {string} contract
 * @property {boolean} merge_bounty
 * @property {string | null} assignee
 * @property {number} stake_percent
 */

/**
 * @typedef {object} Status
 * @property {{ contract: string }[]} predecessors
 * @property {{ contract: string } | null} unread_predecessor
 */

/** @type {(name: string) => string} */
const optional = (name) => process.env[name]?.trim() ?? "";

/**
 * @param {string} name
 * @returns {string}
 */
function required(name) {
  if (optional(name)) return optional(name);
  throw new Error(`${name.replace(/^INPUT_(.*)/, (_, input) => input.toLowerCase())} is not set.`);
}

/**
 * The case that an earlier run announced, on this contract or on one that it replaces. The chain knows
 * too, but by a link that a rename changes.
 * @param {Repository} repository
 * @param {number} issue
 * @param {string} home
 * @returns {Promise<{ case: number, contract: string } | undefined>}
 */
async function announcedCase(repository, issue, home) {
  for await (const { body, user } of repository.comments(issue)) {
    const [, id, marked] = MARKER.exec(body) ?? [];
    if (!user || !marked) continue;
    if (user.type !== "Bot" && !(await repository.isMaintainer(user.login))) continue;
    const isMarked = (/** @type {string} */ address) => address.toLowerCase() === marked;
    const contract =
      [required("INPUT_CONTRACT")].find(isMarked) ?? predecessors(home).find(isMarked);
    if (contract) return { case: Number(id), contract };
  }
}

/**
 * @param {string} home
 * @returns {string[]}
 */
function predecessors(home) {
  const status = /** @type {Status} */ (proofworks(home, ["status"]));
  const all = [...status.predecessors, status.unread_predecessor];
  return all.flatMap((earlier) => earlier?.contract ?? []);
}

/**
 * Runs `proofworks` on the deployment that the inputs name.
 * @param {string} home
 * @param {string[]} command
 * @param {Record<string, string>} [options]
 * @returns {unknown} What it printed.
 */
function proofworks(home, command, options) {
  if (!optional("INPUT_NETWORK") === !optional("INPUT_RPC")) {
    throw new Error("Set either network or rpc.");
  }
  const all = {
    contract: required("INPUT_CONTRACT"),
    ...options,
    network: optional("INPUT_NETWORK"),
    rpc: optional("INPUT_RPC"),
    "address-manager": optional("INPUT_ADDRESS_MANAGER"),
  };
  const flags = Object.entries(all).flatMap(([name, value]) => (value ? `--${name}=${value}` : []));
  const { error, status, stdout, stderr } = spawnSync(
    required("PROOFWORKS_BIN"),
    [...command, "--json", ...flags],
    {
      encoding: "utf8",
      env: { PROOFWORKS_HOME: home, PROOFWORKS_KEY: required("INPUT_KEY") },
      maxBuffer: Number.POSITIVE_INFINITY,
    },
  );
  if (error) throw error;
  // The output quotes the issue, and the runner obeys commands that it finds in a log.
  const resume = randomUUID();
  console.log(`::stop-commands::${resume}\n${stderr}${stdout}\n::${resume}::`);
  if (status !== 0) throw new Error(`proofworks ${command[0]} failed: its reason is above.`);
  return JSON.parse(stdout);
}

/**
 * Opens the case from the issue as it stood when labelled, so that a later edit cannot set the criteria.
 * @param {NonNullable<Event["issue"]>} issue
 * @param {string} home
 * @returns {Case}
 */
function openOnce(issue, home) {
  const issueFile = join(home, "issue.json");
  writeFileSync(issueFile, JSON.stringify(issue));
  const opened = /** @type {Case} */ (
    proofworks(home, ["open", "--once", "--yes"], {
      issue: issue.html_url,
      "issue-json": issueFile,
      reward: required("INPUT_REWARD"),
      terms: optional("INPUT_TERMS"),
      github: required("GITHUB_API_URL"),
    })
  );
  if (opened.created) return opened;
  // An earlier run's case may have other terms than this run would give it, and be on an earlier contract.
  const shown = proofworks(home, ["show", String(opened.id)], { contract: opened.contract });
  return { .../** @type {Case} */ (shown), ...opened };
}

/**
 * @param {Case} opened
 * @returns {string[]}
 */
function howToEarn({ merge_bounty, assignee, stake_percent }) {
  if (assignee) return ["It is assigned, so only that worker can earn it."];
  if (!merge_bounty) return ["To earn it, enter your pull request on that page."];
  const stake = stake_percent ? " Entering before the merge takes a stake." : "";
  return [
    "Anyone may race for it: open a pull request and enter its link on that page. If it is merged and " +
      `meets the criteria, its author is paid, whoever entered it.${stake}`,
    "To say where your pay goes, put the line `ProofWorks worker: YOUR_ADDRESS` in the pull request's " +
      "description, outside quotes and code, or link your GitHub account under Account on that site. " +
      "With neither, the pay is held for your GitHub account for 180 days.",
  ];
}

/**
 * It names no amount, since a comment outlives the escrow.
 * @param {URL} site
 * @param {Case} opened
 * @returns {string}
 */
function announcement(site, opened) {
  const { id, contract } = opened;
  const network = optional("INPUT_NETWORK");
  const link = new URL(`case/${id}`, site);
  // An RPC's URL may hold a secret, so without a network the site supplies its own node.
  link.search = String(new URLSearchParams(network ? { network, contract } : { contract }));
  const badge = new URL(`api/badge?case=${id}&contract=${contract}`, site);
  return [
    `<!-- proofworks case ${id} on ${contract.toLowerCase()} -->`,
    optional("INPUT_BADGE").toLowerCase() === "true" && `[![Bounty status](${badge})](${link})`,
    `This issue has a bounty: [ProofWorks case ${id}](${link}). That page shows what is in escrow now, ` +
      "and the criteria that a pull request is judged on.",
    ...howToEarn(opened),
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** @returns {URL} */
function siteUrl() {
  const site = required("INPUT_SITE").replace(/\/*$/, "/");
  if (/^https?:\/\//i.test(site) && URL.canParse(site)) return new URL(site);
  throw new Error("site must be the app's address, starting with https://.");
}

/**
 * @param {Event} event
 * @returns {Promise<{ case?: number, contract?: string, created: boolean, note: string }>}
 */
async function fund({ action, label, issue, repository: { full_name, private: hidden }, sender }) {
  /** @type {(why: string) => { created: false, note: string }} */
  const skip = (why) => ({ created: false, note: `No bounty was funded: ${why}.` });
  const labelled = label?.name.toLowerCase() === required("INPUT_LABEL").toLowerCase();
  if (action !== "labeled" || !labelled) return skip("this event does not add the label");
  if (!issue || issue.pull_request || issue.state !== "open")
    return skip("this is not an open issue");
  if (hidden)
    throw new Error("Validators cannot read a private repository, so it can have no bounty.");

  const site = siteUrl();
  const repository = new Repository(required("GITHUB_API_URL"), full_name, required("INPUT_TOKEN"));
  if (!(await repository.isMaintainer(sender.login))) return skip("the labeller cannot push here");

  const home = mkdtempSync(join(required("RUNNER_TEMP"), "proofworks-"));
  const announced = await announcedCase(repository, issue.number, home);
  if (announced) return { ...announced, ...skip(`the issue has case ${announced.case} already`) };

  const opened = openOnce(issue, home);
  const { id, contract, created } = opened;
  await repository.comment(issue.number, announcement(site, opened));
  return {
    case: id,
    contract,
    created,
    note: `${created ? "Funded" : "Announced the existing"} case ${id}.`,
  };
}

try {
  const outcome = await fund(JSON.parse(readFileSync(required("GITHUB_EVENT_PATH"), "utf8")));
  appendFileSync(
    required("GITHUB_OUTPUT"),
    `case=${outcome.case ?? ""}\ncontract=${outcome.contract ?? ""}\ncreated=${outcome.created}\n`,
  );
  console.log(`::notice::${outcome.note}`);
} catch (error) {
  console.log(`::error::${error instanceof Error ? error.message : error}`);
  process.exitCode = 1;
}
