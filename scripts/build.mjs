// @ts-check
// Builds dist/: the recorder, the server's start-up, and the web app.
import { spawnSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { PGlite } from "@electric-sql/pglite";
import { build } from "esbuild";
import { buildRecorder } from "./build-recorder.mjs";

/** Runs a dependency's command, and shows its output only if it fails.
 * @param {string} name @param {string[]} args */
function run(name, args) {
  const env = {
    ...process.env,
    NEXT_TELEMETRY_DISABLED: "1",
    CHECKPOINT_DISABLE: "1",
    // Any existing file here stops Prisma from downloading an engine that it does not need.
    PRISMA_SCHEMA_ENGINE_BINARY: process.execPath,
  };
  const { status, stdout, stderr } = spawnSync(`node_modules/.bin/${name}`, args, { env, encoding: "utf8" });
  if (status === 0) return;
  console.error(stdout, stderr);
  process.exit(1);
}

run("prisma", ["generate", "--schema", "prisma"]);
run("next", ["build"]);

rmSync("dist/web", { recursive: true, force: true });
cpSync(".next/standalone", "dist/web", {
  recursive: true,
  verbatimSymlinks: true,
  filter: (file) => !basename(file).startsWith(".env"),
});
cpSync(".next/static", "dist/web/.next/static", { recursive: true });
cpSync("public", "dist/web/public", { recursive: true });

await buildRecorder("dist/hookline.mjs");
cpSync("dist/hookline.mjs", "dist/web/public/hookline.mjs");

// A first start unpacks this. Running initdb there would take seconds, and twice the memory of the server.
const empty = await PGlite.create();
writeFileSync(
  "dist/empty-database.tar.gz",
  Buffer.from(await (await empty.dumpDataDir("gzip")).arrayBuffer()),
);
await empty.close();

for (const old of readdirSync("dist").filter((name) => /^(chunk|command)-/.test(name))) rmSync(`dist/${old}`);
await build({
  entryPoints: [
    { in: "server/start/serve.ts", out: "serve" },
    { in: "server/database/embedded-worker.ts", out: "embedded-worker" },
    ...readdirSync("server/commands").map((file) => ({
      in: `server/commands/${file}`,
      out: `command-${basename(file, ".ts")}`,
    })),
  ],
  outdir: "dist",
  outExtension: { ".js": ".mjs" },
  bundle: true,
  splitting: true,
  chunkNames: "chunk-[hash]",
  platform: "node",
  // jsonc-parser's `main` is a UMD build, whose imports a bundler cannot follow.
  mainFields: ["module", "main"],
  format: "esm",
  target: "node20",
  external: Object.keys(JSON.parse(readFileSync("package.json", "utf8")).dependencies),
  banner: {
    js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
  },
  logLevel: "warning",
});
