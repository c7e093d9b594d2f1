import { createHash } from "node:crypto";
import type { BrowserContext } from "@playwright/test";
import { encodeReply, type Handler, type Reply, type Server, serve, withCors } from "./server.ts";

export function sha(seed: unknown): string {
  return createHash("sha1").update(JSON.stringify(seed)).digest("hex");
}

export function idOf(name: string): number {
  return Number.parseInt(sha(name.toLowerCase()).slice(0, 7), 16);
}

/** A forge on loopback. Whatever has not been put on it answers 404. */
export abstract class StandIn {
  /** What the address of each request to the real forge's API starts with. */
  protected abstract readonly api: string;
  readonly #routes = new Map<string, Handler>();
  #server!: Server;

  readonly #handle = withCors(
    (request) =>
      this.#routes.get(request.url.pathname.toLowerCase())?.(request) ?? {
        status: 404,
        body: { message: "Not Found" },
      },
  );

  async start(): Promise<this> {
    this.#server = await serve(this.#handle);
    return this;
  }

  get url(): string {
    return this.#server.url;
  }

  get requests(): Server["requests"] {
    return this.#server.requests;
  }

  stop(): Promise<void> {
    return this.#server.stop();
  }

  /** Answers `path`, whatever its letter case and query. */
  on(path: string, answer: Reply | Handler): void {
    this.#routes.set(path.toLowerCase(), typeof answer === "function" ? answer : () => answer);
  }

  /** Answers the pages' own calls to the forge's API, which then never leave the browser. */
  async standIn(context: BrowserContext): Promise<void> {
    await context.route(`${this.api}/**`, async (route) => {
      const sent = route.request();
      const request = {
        method: sent.method(),
        url: new URL(sent.url()),
        headers: sent.headers(),
        body: sent.postData() ?? "",
      };
      this.requests.push(request);
      await route.fulfill(encodeReply(await this.#handle(request)));
    });
  }
}
