import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { delimiter, join } from "node:path";
import { postgresFolder } from "../../scripts/postgres.mjs";

function find(names: string[]) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names
    .flatMap((name) => folders.map((folder) => join(folder, name)))
    .find((file) => existsSync(file));
}

const isIsolated = Object.values(networkInterfaces())
  .flat()
  .every((nic) => nic?.internal);

export { postgresFolder };
// The headless shell is the same engine without the browser's own windows, which cost more than most pages.
export const chromiumPath =
  process.env.CHROMIUM_PATH ??
  find(["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]);
export const strace = find(["strace"]);
export const canRunClient = isIsolated && existsSync("node_modules/@anthropic-ai/claude-code");

const succeeds = (...argv: string[]) => spawnSync(argv[0]!, argv.slice(1)).status === 0;
export const canMount = succeeds("unshare", "--mount", "true");
export const canSandbox =
  succeeds("bwrap", "--unshare-all", "--ro-bind", "/", "/", "true") && succeeds("socat", "-V");

export const missing = [
  !canMount &&
    "the managed settings export and the fault suite: they need root, for a private mount namespace",
  !canSandbox && "the sandbox export: it needs `bwrap` and `socat`",
  !postgresFolder && "Postgres suites: no `initdb` was found",
  !chromiumPath && "browser suites: no `chromium` is on PATH, and CHROMIUM_PATH is not set",
  !canRunClient && "Claude Code client suites: they need `npm test` on Linux, with `unshare` and `ip`",
  !strace && "the check that commits reach the disk: no `strace` is on PATH",
].filter(Boolean);

/** Runs the slowest tests at their full size, and on each database. */
export const isLong = process.env.HOOKLINE_TEST_LONG !== undefined;
