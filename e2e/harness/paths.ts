import { resolve } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("../..", import.meta.url));

export function fromRoot(path: string): string {
  return resolve(root, path);
}

/** The built site under test. */
export const siteFolder = fromRoot(process.env.PROOFWORKS_SITE ?? "dist");

/** The `proofworks` binary under test. */
export const cliPath = fromRoot(process.env.PROOFWORKS_BIN ?? "target/debug/proofworks");
