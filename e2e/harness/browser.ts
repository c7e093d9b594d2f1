import { execFileSync } from "node:child_process";
import type { BrowserContext, LaunchOptions } from "@playwright/test";
import { fromRoot } from "./paths.ts";

export const launchOptions: LaunchOptions = {
  executablePath: execFileSync(fromRoot("scripts/find-chromium.sh"), { encoding: "utf8" }).trim(),
  args: [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
  ],
};

function leavesLoopback(url: URL): boolean {
  return url.protocol.startsWith("http") && !["127.0.0.1", "localhost"].includes(url.hostname);
}

/** Collects what no page may do: reach beyond this machine, break the CSP, or throw. */
export async function watchForOffences(context: BrowserContext, offences: string[]): Promise<void> {
  await context.route(leavesLoopback, (route) => {
    offences.push(`request to ${route.request().url()}`);
    return route.abort();
  });
  context.on("weberror", (thrown) => offences.push(`uncaught ${thrown.error().message}`));
  context.on("console", (message) => {
    if (message.text().includes("Content Security Policy")) offences.push(message.text());
  });
}
