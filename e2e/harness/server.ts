import { once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

export interface Received {
  method: string;
  url: URL;
  headers: IncomingHttpHeaders;
  body: string;
}

export interface Reply {
  status?: number;
  headers?: Record<string, string>;
  /** Strings and bytes are sent as they are, anything else as JSON. */
  body?: unknown;
}

export type Handler = (request: Received) => Reply | Promise<Reply>;

export interface Server {
  /** The origin, such as `http://127.0.0.1:41234`. */
  url: string;
  /** Every request so far, oldest first. */
  requests: Received[];
  stop(): Promise<void>;
}

export function encodeReply({ status = 200, headers = {}, body = "" }: Reply): {
  status: number;
  headers: Record<string, string>;
  body: string | Buffer;
} {
  return typeof body === "string" || Buffer.isBuffer(body)
    ? { status, headers, body }
    : {
        status,
        headers: { "content-type": "application/json", ...headers },
        body: JSON.stringify(body),
      };
}

/** Serves `handle` on a free loopback port. */
export async function serve(handle: Handler): Promise<Server> {
  const requests: Received[] = [];
  const server = createServer(async (incoming, outgoing) => {
    try {
      const request = {
        method: incoming.method ?? "GET",
        url: new URL(`http://${incoming.headers.host}${incoming.url}`),
        headers: incoming.headers,
        body: await text(incoming),
      };
      requests.push(request);
      const { status, headers, body } = encodeReply(await handle(request));
      outgoing.writeHead(status, headers).end(body);
    } catch (error) {
      outgoing.writeHead(500).end(String(error));
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    async stop() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}

/** Lets pages of any origin call `handle`. */
export function withCors(handle: Handler): Handler {
  const cors = {
    "access-control-allow-origin": "*",
    "access-control-allow-headers": "*, authorization",
    "access-control-expose-headers": "*",
    "access-control-max-age": "600",
  };
  return async (request) => {
    const reply = request.method === "OPTIONS" ? { status: 204 } : await handle(request);
    return { ...reply, headers: { ...reply.headers, ...cors } };
  };
}

/** Passes a request on to another loopback server. */
export async function forward(request: Received, origin: string): Promise<Reply> {
  const response = await fetch(origin + request.url.pathname + request.url.search, {
    method: request.method,
    headers: { "content-type": request.headers["content-type"] ?? "text/plain" },
    body: request.body || null,
  });
  return {
    status: response.status,
    headers: Object.fromEntries(response.headers),
    body: Buffer.from(await response.arrayBuffer()),
  };
}
