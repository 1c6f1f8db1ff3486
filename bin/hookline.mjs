#!/usr/bin/env node
// @ts-check
const dist = new URL("../dist/", import.meta.url);

if (process.argv[2] === "serve") {
  /** @type {typeof import("../server/start/serve")} */
  const { serve } = await import(new URL("serve.mjs", dist).href);
  process.exit(await serve(process.argv.slice(3)));
} else {
  await import(new URL("hookline.mjs", dist).href);
}
