// @ts-check
// `npm run faults`. The suite runs in namespaces of its own, so its disks are private, it can signal no process but
// its own, and all of those end with it.
import { spawnSync } from "node:child_process";
import { chmodSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { build } from "esbuild";
import * as v from "valibot";

const USAGE = `Usage: npm run faults -- [--database embedded|postgres] [--replicas N] [--events N]
  [--recorders N] [--seed N] [--json]`;

/** @param {number} min @param {number} max @param {string} usual */
const whole = (min, max, usual) =>
  v.optional(v.pipe(v.string(), v.digits(), v.transform(Number), v.minValue(min), v.maxValue(max)), usual);

const optionsSchema = v.pipe(
  v.object({
    database: v.optional(v.picklist(["embedded", "postgres"]), "embedded"),
    replicas: whole(1, 8, "1"),
    events: whole(100, 1_000_000, "100000"),
    recorders: whole(1, 100, "20"),
    seed: whole(0, 2 ** 31 - 1, "1"),
    json: v.optional(v.boolean(), false),
  }),
  v.check(
    ({ database, replicas }) => database === "postgres" || replicas === 1,
    "Several replicas need --database postgres",
  ),
);

/** @typedef {v.InferOutput<typeof optionsSchema>} Options */

function readOptions() {
  const text = /** @type {const} */ ({ type: "string" });
  const options = { database: text, replicas: text, events: text, recorders: text, seed: text };
  try {
    return v.parse(optionsSchema, parseArgs({ options: { ...options, json: { type: "boolean" } } }).values);
  } catch (error) {
    console.error(`${error instanceof Error ? error.message : "Bad arguments"}\n\n${USAGE}`);
    return process.exit(2);
  }
}

const options = readOptions();
const ISOLATE = ["--mount", "--pid", "--ipc", "--fork", "--kill-child", "--mount-proc"];
if (spawnSync("unshare", [...ISOLATE, "true"]).status !== 0) {
  console.error("The fault suite needs Linux, `unshare` and root, to mount the disks that it fills.");
  process.exit(2);
}

const root = resolve(import.meta.dirname, "../..");
const folder = realpathSync(mkdtempSync(join(tmpdir(), "hookline-faults-")));
// Ctrl+C ends the suite, and this process stays to clear up.
process.on("SIGINT", () => {});
try {
  // Postgres runs as another user.
  chmodSync(folder, 0o711);
  symlinkSync(join(root, "node_modules"), join(folder, "node_modules"));
  const outfile = join(folder, "suite.mjs");
  const entryPoints = [join(import.meta.dirname, "suite.ts")];
  await build({ entryPoints, outfile, bundle: true, platform: "node", format: "esm", packages: "external" });
  // Node would not reap the orphans that a first process inherits, and a killed recorder would seem alive.
  const init = ["bash", "-c", '"$@"; exit $?', "init"];
  const suite = [process.execPath, outfile, folder, JSON.stringify(options)];
  process.exitCode =
    spawnSync("unshare", [...ISOLATE, ...init, ...suite], { cwd: root, stdio: "inherit" }).status ?? 1;
} finally {
  rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
}
