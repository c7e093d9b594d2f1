// Seeded pauses that shuffle what the page and the test do at the same time, so that races show.

import type { BrowserContext } from "@playwright/test";

/** Holds back requests and their answers, messages to the sandbox, the cache, and locks. */
export async function addJitter(context: BrowserContext, seed: string): Promise<void> {
  await context.addInitScript((text: string) => {
    if (!isSecureContext) return;
    let state = [...text].reduce((sum, letter) => Math.imul(sum, 31) + letter.charCodeAt(0), 0);
    // Taken now, since a test may stop the page's clock.
    const later = setTimeout;
    const pause = (): Promise<void> => {
      state = Math.imul(state, 1664525) + 1013904223;
      // Mostly a few milliseconds, and now and then most of a second.
      const milliseconds = 800 * ((state >>> 0) / 2 ** 32) ** 6;
      return new Promise((resume) => later(resume, milliseconds));
    };

    for (const [owner, name] of [
      [window, "fetch"],
      [Cache.prototype, "put"],
      [Cache.prototype, "match"],
      [LockManager.prototype, "request"],
    ] as const) {
      const original = Reflect.get(owner, name);
      Reflect.set(owner, name, async function (this: unknown, ...given: unknown[]) {
        await pause();
        return original.apply(this, given).finally(pause);
      });
    }

    const post = Worker.prototype.postMessage;
    let earlier = Promise.resolve();
    Worker.prototype.postMessage = function (this: Worker, message: unknown): void {
      earlier = earlier.then(pause).then(() => post.call(this, message));
    };
  }, seed);
}
