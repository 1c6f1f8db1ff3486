#!/usr/bin/env node
// @ts-check
import { existsSync } from "node:fs";

const dist = new URL("../dist/", import.meta.url);
const [name = "", ...args] = process.argv.slice(2);
// Each file in server/commands/ is built to one of these.
const consoleCommand = new URL(`command-${encodeURIComponent(name)}.mjs`, dist);

// The migration library would leave a cache folder in /tmp, for files of a kind that Hookline does not have.
process.env.JITI_FS_CACHE = "false";

if (name === "serve") {
  /** @type {typeof import("../server/start/serve")} */
  const { serve } = await import(new URL("serve.mjs", dist).href);
  process.exit(await serve(args));
} else if (/^[a-z-]+$/.test(name) && existsSync(consoleCommand)) {
  /** @type {{ default: (args: string[]) => Promise<number> }} */
  const { default: run } = await import(consoleCommand.href);
  process.exit(await run(args));
} else {
  await import(new URL("hookline.mjs", dist).href);
}
