// What released versions stored must open whole. The fixtures were recorded from them, so never record one again:
// a new format gets a new fixture. The burner keys in them were made for this and guard nothing.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { brotliDecompressSync } from "node:zlib";
import { rows, wire } from "./frame.ts";
import { GEN, read, write } from "./harness/escrow.ts";
import { expect, test } from "./harness/index.ts";
import { fromRoot } from "./harness/paths.ts";
import * as steps from "./steps.ts";

function fixture(name: string): Buffer {
  return brotliDecompressSync(readFileSync(fromRoot(`e2e/fixtures/${name}.br`)));
}

test("a browser that went through the first visit in format 1 keeps its keys, history and chain", async ({
  page,
  context,
  site,
}) => {
  const { storage, dockets } = JSON.parse(fixture("browser-format-1.json").toString());
  await context.setStorageState({ cookies: [], origins: [{ origin: site.url, ...storage }] });
  await page.goto("./icon.svg");
  await page.evaluate(async (saved: Record<string, string>) => {
    const cache = await caches.open("proofworks");
    for (const [key, text] of Object.entries(saved)) await cache.put(key, new Response(text));
  }, dockets);

  // With no sandbox to ask, rows can come only from the cache.
  await context.route(/sandbox-worker/, (route) =>
    route.fulfill({ contentType: "text/javascript", body: "" }),
  );
  await page.goto("./");
  await expect(rows(page)).toHaveCount(9);
  await context.unroute(/sandbox-worker/);

  await page.goto("./case/8");
  await steps.expectStatus(page, "PAID");
  await expect(page.getByTitle("0x227c065682b4B16fa37995cad86C698e27847099").first()).toBeVisible();
  await expect.poll(() => steps.balance(page)).toBe(101n * GEN);
  await expect(await wire(page)).toHaveText(Array(8).fill(/done/i));

  await steps.actAs(page, "Creator");
  expect(await steps.payThenRefund(page)).toEqual({ paid: 10, canceled: 11 });
});

test("a node opens a journal of format 1, and goes on with it", async ({ startNode }, info) => {
  const data = info.outputPath("data");
  mkdirSync(data, { recursive: true });
  writeFileSync(`${data}/journal`, fixture("journal-format-1"));
  const node = await startNode("--data", data);
  expect(await read(node, "get_task", 1)).toMatchObject({
    title: "Stored long ago",
    status: "OPEN",
  });
  await write(node, `0x${"c0".repeat(20)}`, "cancel_task", [1]);
  expect(await read(node, "get_task", 1)).toMatchObject({ status: "CANCELED" });
});
