// @ts-check
// Runs the tests in a network namespace with only loopback, where the system allows one. The real Claude Code
// client is never run outside one, and its hooks must share it with the server that they report to.
import { spawnSync } from "node:child_process";

const vitest = ["node_modules/vitest/vitest.mjs", "run", ...process.argv.slice(2)];
const asUser = process.getuid?.() === 0 ? [] : ["--map-current-user", "--keep-caps"];
const isolate = [
  "--net",
  ...asUser,
  "sh",
  "-c",
  'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"',
  "sh",
];

const canIsolate = spawnSync("unshare", [...isolate, "true"]).status === 0;
const { status } = canIsolate
  ? spawnSync("unshare", [...isolate, process.execPath, ...vitest], { stdio: "inherit" })
  : spawnSync(process.execPath, vitest, { stdio: "inherit" });
process.exit(status ?? 1);
