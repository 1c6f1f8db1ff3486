import type { IncomingMessage, ServerResponse } from "node:http";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import type createNext from "next";

export interface App {
  handle(this: void, request: IncomingMessage, response: ServerResponse): Promise<void>;
  /** The pattern that `path` matches, such as `/invite/[secret]`, or "other". */
  routeOf(path: string): string;
}

type RoutesManifest = Record<"staticRoutes" | "dynamicRoutes", { page: string; regex: string }[]>;

/** Loads Next's standalone build as a request handler, so that the port and the shutdown stay ours. */
export async function loadApp(origin: string, port: number): Promise<App> {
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
  const { staticRoutes, dynamicRoutes }: RoutesManifest = require("./.next/routes-manifest.json");
  const routes = [...staticRoutes, ...dynamicRoutes].map(({ page, regex }) => ({
    page,
    pattern: new RegExp(regex),
  }));
  return {
    handle: app.getRequestHandler(),
    routeOf: (path) => routes.find(({ pattern }) => pattern.test(path))?.page ?? "other",
  };
}
