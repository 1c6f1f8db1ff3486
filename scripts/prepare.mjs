// @ts-check
// Installs and builds whatever is missing or out of date. It uses only Node, since it runs before any install.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const SOURCES = ["app", "core", "features", "prisma", "public", "recorder", "scripts", "server", "ui"];
const CONFIGS = [
  "instrumentation.ts",
  "next.config.mjs",
  "package.json",
  "package-lock.json",
  "postcss.config.mjs",
  "tsconfig.json",
];

/** @param {string[]} files */
function hashFiles(files) {
  const hash = createHash("sha256");
  for (const file of files.toSorted()) hash.update(file).update(readFileSync(file));
  return hash.digest("hex");
}

/** @param {string} folder */
function filesIn(folder) {
  if (!existsSync(folder)) return [];
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .map((name) => join(folder, name))
    .filter((file) => !file.includes(join("database", "generated")) && statSync(file).isFile());
}

/** Runs `work` unless `stampFile` says that it was done for these very files.
 * @param {string} stampFile @param {string[]} files @param {() => void} work */
function whenChanged(stampFile, files, work) {
  const stamp = hashFiles(files);
  if (existsSync(stampFile) && readFileSync(stampFile, "utf8") === stamp) return;
  work();
  writeFileSync(stampFile, stamp);
}

/** @param {string} message @param {string} program @param {string[]} args */
function run(message, program, args) {
  console.error(message);
  // A global install passes its own mode down to the scripts that it runs.
  const env = { ...process.env, HOOKLINE_PREPARING: "1", npm_config_global: "false" };
  const { status } = spawnSync(program, args, { env, stdio: ["ignore", 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

// The install below runs this script again, as the package's `prepare`.
if (!process.env.HOOKLINE_PREPARING) {
  whenChanged("node_modules/.hookline-stamp", ["package-lock.json"], () => {
    const isJustInstalled = process.env.npm_lifecycle_event === "prepare" && existsSync("node_modules/next");
    if (!isJustInstalled) run("Installing dependencies…", "npm", ["ci", "--include=dev", "--loglevel=error"]);
  });
  whenChanged("dist/.stamp", [...SOURCES.flatMap(filesIn), ...CONFIGS], () => {
    run("Building Hookline…", process.execPath, ["scripts/build.mjs"]);
  });
}
