import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { errorCode, StartError } from "../errors";
import { UNAVAILABLE } from "../http/unavailable";
import { refuse } from "./refuse";

const DRAIN_MS = 10_000;

const TIMEOUTS = {
  headersTimeout: 10_000,
  requestTimeout: 60_000,
  connectionsCheckingInterval: 1000,
  // Longer than a proxy's usual 60 s, so that the proxy is the one to close an idle connection.
  keepAliveTimeout: 65_000,
};
/** Ends an answer that nobody reads, but not one that is still being worked out. */
const MAX_SILENCE_MS = 120_000;
const MAX_CONNECTIONS = 8192;

const starting: RequestListener = (_request, response) => refuse(response, 503, UNAVAILABLE.starting);

const stopping: RequestListener = (_request, response) =>
  refuse(response.setHeader("connection", "close"), 503, UNAVAILABLE.stopping);

/** Takes the port at once, and answers 503 until it is given a handler. `/api/live` answers 200 throughout. */
export async function listen(host: string, port: number) {
  let handler = starting;
  const server = createServer(TIMEOUTS, (request, response) => {
    response.setTimeout(MAX_SILENCE_MS, () => {
      if (response.writableLength > 0) response.destroy();
    });
    if (request.url !== "/api/live") return handler(request, response);
    response.writeHead(200, { "content-type": "application/json", "cache-control": "no-store" });
    response.end(JSON.stringify({ status: "ok" }));
  });
  server.maxConnections = MAX_CONNECTIONS;
  await once(server.listen(port, host), "listening").catch((error: unknown) => {
    throw new StartError(
      errorCode(error) === "EADDRINUSE"
        ? `Port ${port} is already in use: stop what is using it, or choose another with --port.`
        : `Cannot listen on ${host} port ${port} (${errorCode(error)}): check --host and --port.`,
    );
  });
  return {
    port: (server.address() as AddressInfo).port,
    serve(next: RequestListener) {
      handler = next;
    },
    /** Lets requests in flight finish. */
    async close() {
      handler = stopping;
      const closed = once(server.close(), "close");
      const sweep = setInterval(() => server.closeIdleConnections(), 50);
      const deadline = setTimeout(() => server.closeAllConnections(), DRAIN_MS);
      await closed;
      clearInterval(sweep);
      clearTimeout(deadline);
    },
  };
}
