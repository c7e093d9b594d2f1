import { execFileSync } from "node:child_process";
import { readFileSync, statSync } from "node:fs";
import { extname, join } from "node:path";
import { getTransformedRoutes, isHandler } from "@vercel/routing-utils";
import { contentType } from "mime-types";
import { fromRoot, siteFolder } from "./paths.ts";
import type { Handler, Reply } from "./server.ts";

export const SUB_PATH = "/octo/proofworks/";

const NOT_FOUND: Reply = { status: 404, body: "Not found" };

function file(folder: string, path: string): Reply | undefined {
  const name = join(folder, path.endsWith("/") ? `${path}index.html` : path);
  if (!statSync(name, { throwIfNoEntry: false })?.isFile()) return undefined;
  const type = contentType(extname(name)) || "application/octet-stream";
  return { headers: { "content-type": type }, body: readFileSync(name) };
}

/** The site under vercel.json, whose rules are compiled by Vercel's own routing library. */
export function vercelSite(functions: Handler): Handler {
  const { routes, error } = getTransformedRoutes(
    JSON.parse(readFileSync(fromRoot("vercel.json"), "utf8")),
  );
  if (!routes) throw new Error(`vercel.json is invalid: ${error?.message}`);
  return async (request) => {
    const path = request.url.pathname;
    const headers: Record<string, string> = {};
    let reply: Reply | undefined;
    for (const route of routes) {
      if (isHandler(route)) {
        reply = path.startsWith("/api/") ? await functions(request) : file(siteFolder, path);
      } else if (new RegExp(route.src).test(path)) {
        for (const [name, value] of Object.entries(route.headers ?? {})) {
          headers[name.toLowerCase()] = value;
        }
        if (route.dest) reply = file(siteFolder, route.dest);
      }
      if (reply) break;
    }
    return { ...(reply ?? NOT_FOUND), headers: { ...reply?.headers, ...headers } };
  };
}

/** The site as GitHub Pages serves it: files under a sub-path, and 404.html for the rest. */
export function pagesSite(scratch: string): Handler {
  const folder = join(scratch, "pages");
  execFileSync(fromRoot("scripts/pages.sh"), [siteFolder, folder, SUB_PATH]);
  return ({ url }) => {
    if (!url.pathname.startsWith(SUB_PATH)) return NOT_FOUND;
    const path = url.pathname.slice(SUB_PATH.length - 1);
    return file(folder, path) ?? { ...file(folder, "/404.html"), status: 404 };
  };
}
