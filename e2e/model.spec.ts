// A sandbox's model that hangs, cannot be reached or has been dropped.

import { startOn } from "./frame.ts";
import { expect, test } from "./harness/index.ts";
import { serve, withCors } from "./harness/server.ts";
import * as steps from "./steps.ts";
import { button, goTo, panel } from "./steps.ts";

for (const where of ["in the page", "on a node"]) {
  test(`a model that hangs is stopped ${where}`, async ({ page, startNode }) => {
    const silent = await serve(withCors(({ body }) => (body ? new Promise(() => {}) : {})));
    await (where === "on a node" ? startOn(page, await startNode()) : steps.start(page));
    await steps.useModel(page, silent.url, "silent");
    await steps.sealCase(page);
    await steps.actAs(page, "Worker");
    await steps.submitText(page);
    const form = await steps.tryAction(page, "Run AI jury");
    await expect.poll(() => silent.requests.some(({ body }) => body)).toBe(true);
    await button(form, "Stop the model").click();
    await expect(form).toContainText("stopped before it answered");
    await expect(button(form, "Run AI jury")).toBeEnabled();
    await silent.stop();
  });
}

test("Settings says when the model is out of reach, or no longer the judge", async ({
  page,
  startNode,
}) => {
  const [node, server] = [await startNode(), await serve(() => ({}))];
  await startOn(page, node);
  await steps.useModel(page, server.url, "tiny");
  await server.stop();
  await goTo(page, "Settings");
  await expect(panel(page, "Sandbox")).toContainText("The model could not be reached");

  await goTo(page, "Docket");
  await node.call("sandbox_setJudge", null);
  await goTo(page, "Settings");
  await expect(panel(page, "Sandbox")).toContainText("The offline checker judges");
  await expect(panel(page, "Sandbox")).not.toContainText("could not be reached");
});
