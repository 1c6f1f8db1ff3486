import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { errorCode, StartError } from "../errors";

const DRAIN_MS = 10_000;

const starting: RequestListener = (_request, response) => {
  response.writeHead(503, { "content-type": "application/json", "retry-after": "2" });
  response.end(JSON.stringify({ error: "Hookline is starting. Try again in a moment." }));
};

/** Takes the port at once, and answers 503 until it is given a handler. */
export async function listen(host: string, port: number) {
  let handler = starting;
  // Longer than a proxy's usual 60 s, so that the proxy is the one to close an idle connection.
  const server = createServer({ keepAliveTimeout: 65_000 }, (request, response) =>
    handler(request, response),
  );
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
      const closed = once(server.close(), "close");
      const sweep = setInterval(() => server.closeIdleConnections(), 50);
      const deadline = setTimeout(() => server.closeAllConnections(), DRAIN_MS);
      await closed;
      clearInterval(sweep);
      clearTimeout(deadline);
    },
  };
}
