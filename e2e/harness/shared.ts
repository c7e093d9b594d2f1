import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { test } from "@playwright/test";
import { fromRoot } from "./paths.ts";

const FOLDER = fromRoot(process.env.PROOFWORKS_SHARED ?? "../shared");

/** A file of the reference data. The test is skipped without the folder, and fails without the file. */
export function readShared(name: string): string {
  test.skip(!existsSync(FOLDER), "needs ../shared");
  return readFileSync(resolve(FOLDER, name), "utf8");
}
