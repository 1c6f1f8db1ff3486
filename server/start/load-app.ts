import type { RequestListener } from "node:http";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import type createNext from "next";

/** Loads Next's standalone build as a request handler, so that the port and the shutdown stay ours. */
export async function loadApp(origin: string, port: number): Promise<RequestListener> {
  const folder = new URL("./web/", import.meta.url);
  const require = createRequire(folder);
  const { config }: { config: object } = require("./.next/required-server-files.json");
  Object.assign(process.env, {
    NODE_ENV: "production",
    NEXT_TELEMETRY_DISABLED: "1",
    NEXTAUTH_URL: origin,
    // What the build's own server.js sets, in place of next.config.mjs.
    __NEXT_PRIVATE_STANDALONE_CONFIG: JSON.stringify(config),
  });
  const next: typeof createNext = require("next");
  const app = next({ dir: fileURLToPath(folder), hostname: "localhost", port, quiet: true });
  // Even when quiet, Next logs how long its config took, which would be the first thing that a new user reads.
  const { log } = console;
  console.log = () => {};
  await app.prepare().finally(() => (console.log = log));
  const handle = app.getRequestHandler();
  return (request, response) => void handle(request, response);
}
