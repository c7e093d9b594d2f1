import { cpus, loadavg } from "node:os";
import type { Reporter, TestCase, TestResult } from "@playwright/test/reporter";

export interface Row {
  measure: string;
  target: string;
  result: string;
  baseline: string;
  /** Left out of a row that has no target. */
  holds?: boolean;
}

/** Prints every reported row as one Markdown table. A missed target is a row, not a failure. */
export default class Table implements Reporter {
  readonly #rows: Row[] = [];

  onTestEnd(_: TestCase, { annotations }: TestResult): void {
    for (const { type, description } of annotations) {
      if (type === "row" && description) this.#rows.push(JSON.parse(description));
    }
  }

  onEnd(): void {
    console.log(`\n${cpus().length} x ${cpus()[0].model}, load ${loadavg()[1].toFixed(1)}\n`);
    console.log("| Measure | Target | Result | Baseline | Holds |\n|---|---|---|---|---|");
    for (const { measure, target, result, baseline, holds } of this.#rows) {
      const verdict = holds === undefined ? "" : holds ? "yes" : "**no**";
      console.log(`| ${measure} | ${target} | ${result} | ${baseline} | ${verdict} |`);
    }
  }
}
