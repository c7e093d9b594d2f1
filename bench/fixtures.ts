import { setTimeout as sleep } from "node:timers/promises";
import { brotliCompressSync } from "node:zlib";
import { type Browser, test as base, type Page } from "@playwright/test";
import { buildSync } from "esbuild";
import type { ChainNode } from "../e2e/harness/node.ts";
import { fromRoot } from "../e2e/harness/paths.ts";
import { forward, type Handler, type Server, serve, withCors } from "../e2e/harness/server.ts";
import { vercelSite } from "../e2e/harness/site.ts";
import { nodeWith } from "./chain.ts";
import type { Row } from "./table.ts";

export const LATENCY_MS = 50;

/** A node as a page reaches it: on another origin, across the latency. */
export interface Relay {
  /** The query string that points a page here. */
  query: string;
  url: string;
  traffic: { requests: number; bytes: number };
  /** Requests wait for this before they reach the node. */
  gate: Promise<unknown>;
}

interface Fixtures {
  /** What every response is delayed by. Choose with `test.use({ latencyMs: 150 })`. */
  latencyMs: number;
  /** The app's address, across the latency. */
  app: string;
  /** The baseline page's address, across the latency. */
  baseline: string;
  relayTo: (node: ChainNode) => Promise<Relay>;
  serveSlowly: (handle: Handler) => Promise<Server>;
}

export function baselineScript(): Buffer {
  const { outputFiles } = buildSync({
    entryPoints: [fromRoot("bench/baseline-page.ts")],
    bundle: true,
    format: "esm",
    minify: true,
    write: false,
  });
  return Buffer.from(outputFiles[0].contents);
}

const compressed = new Map<string, Buffer>();

/** Compresses files as a host does. The sandbox's worker is left alone, since it would take too long. */
function withBrotli(handle: Handler): Handler {
  return async (request) => {
    const [reply, path] = [await handle(request), request.url.pathname];
    if (!Buffer.isBuffer(reply.body) || path.startsWith("/sandbox-worker")) return reply;
    const body = compressed.get(path) ?? brotliCompressSync(reply.body);
    compressed.set(path, body);
    return { ...reply, headers: { ...reply.headers, "content-encoding": "br" }, body };
  };
}

export const test = base.extend<Fixtures, { chainOf: (cases: number) => Promise<ChainNode> }>({
  chainOf: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads dependencies from this pattern.
    async ({}, use) => {
      const nodes = new Map<number, ChainNode>();
      await use(async (cases) => {
        const node = nodes.get(cases) ?? (await nodeWith(cases));
        nodes.set(cases, node);
        return node;
      });
      await Promise.all([...nodes.values()].map((node) => node.stop()));
    },
    { scope: "worker" },
  ],

  latencyMs: [LATENCY_MS, { option: true }],

  serveSlowly: async ({ latencyMs }, use) => {
    const servers: Server[] = [];
    await use(async (handle) => {
      const server = await serve((request) => sleep(latencyMs).then(() => handle(request)));
      servers.push(server);
      return server;
    });
    await Promise.all(servers.map((server) => server.stop()));
  },

  app: async ({ serveSlowly }, use) => {
    await use(`${(await serveSlowly(withBrotli(vercelSite(() => ({ status: 404 }))))).url}/`);
  },

  baseline: async ({ serveSlowly }, use) => {
    const script = { headers: { "content-type": "text/javascript" }, body: baselineScript() };
    const html = '<!doctype html><script type="module" src="page.js"></script>';
    const page = { headers: { "content-type": "text/html" }, body: html };
    await use(
      `${(await serveSlowly(withBrotli(({ url }) => (url.pathname === "/page.js" ? script : page)))).url}/`,
    );
  },

  relayTo: ({ serveSlowly }, use) =>
    use(async (node) => {
      const traffic = { requests: 0, bytes: 0 };
      const { url } = await serveSlowly(
        withCors(async (request) => {
          traffic.requests++;
          await relay.gate;
          const reply = await forward(request, new URL(node.rpc).origin);
          traffic.bytes += (reply.body as Buffer).length;
          return reply;
        }),
      );
      const query = `?rpc=${url}/api&contract=${node.contract}`;
      const relay: Relay = { query, url, traffic, gate: Promise.resolve() };
      return relay;
    }),
});

export function report(row: Row): void {
  test.info().annotations.push({ type: "row", description: JSON.stringify(row) });
}

/** Runs `visit` in a profile that has nothing cached or stored. */
export async function inNewProfile<T>(
  browser: Browser,
  visit: (page: Page) => Promise<T>,
): Promise<T> {
  await using context = await browser.newContext();
  return await visit(await context.newPage());
}

export async function medianOf(runs: number, measure: () => Promise<number>): Promise<number> {
  const values: number[] = [];
  while (values.length < runs) values.push(await measure());
  return values.sort((a, b) => a - b)[runs >> 1];
}

/** A whole number with thousands separators. */
export function whole(value: number): string {
  return Math.round(value).toLocaleString("en");
}
