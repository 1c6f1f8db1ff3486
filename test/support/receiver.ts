import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { randomId } from "./events";

type Reply = { status: number; headers?: Record<string, string>; body?: string } | "hang";

export type Receiver = Awaited<ReturnType<typeof startReceiver>>;

/** A stand-in for a chat service, on loopback. */
export async function startReceiver() {
  const inboxes = new Map<string, { replies: Reply[]; got: any[] }>();
  const server = createServer(async (request, response) => {
    const url = new URL(request.url!, "http://localhost");
    const { replies, got } = inboxes.get(url.pathname)!;
    const raw = await text(request);
    got.push({ at: Date.now(), query: url.search, headers: request.headers, raw, body: JSON.parse(raw) });
    const reply = replies.shift() ?? { status: 200, body: "ok" };
    if (reply !== "hang") response.writeHead(reply.status, reply.headers).end(reply.body);
  });
  let connections = 0;
  server.on("connection", () => connections++);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  return {
    port,
    host: `127.0.0.1:${port}`,
    connections: () => connections,
    /** A new address, which gives these replies in turn and then 200. */
    inbox(...replies: Reply[]) {
      const secret = randomId();
      const got: any[] = [];
      inboxes.set(`/${secret}`, { replies, got });
      return { url: `http://127.0.0.1:${port}/${secret}`, secret, got };
    },
    close: () => server.close().closeAllConnections(),
  };
}
