import { fromRoot } from "./paths.ts";
import { type Process, startProcess } from "./process.ts";
import { serve } from "./server.ts";

export interface HostedFunction extends Pick<Process, "stop"> {
  url: string;
}

/** Runs a binary of api/ as Vercel's development server does. */
export async function launchFunction(
  name: "github" | "badge",
  env: Record<string, string>,
): Promise<HostedFunction> {
  // Vercel's runtime prints the port that it was given, not the one it bound, so 0 will not do.
  const { url, stop: release } = await serve(() => ({}));
  await release();
  const { stop } = await startProcess(fromRoot(`target/debug/${name}`), [], {
    ...env,
    VERCEL_DEV_PORT: new URL(url).port,
  });
  return { url, stop };
}
