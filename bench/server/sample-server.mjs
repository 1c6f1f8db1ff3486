// @ts-check
// `hookline serve`, which first adds a made-up team if SAMPLE_TEAM gives its size as JSON.
/** @type {typeof import("../../server/start/serve")} */
const { serve } = await import(new URL("../../dist/serve.mjs", import.meta.url).href);

process.exit(await serve(process.argv.slice(2), JSON.parse(process.env.SAMPLE_TEAM ?? "null") ?? undefined));
