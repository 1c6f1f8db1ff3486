// @ts-check
// A private Postgres server, for tests and benchmarks.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, readdirSync, realpathSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";

const NOBODY = 65534;
const DEBIAN = "/usr/lib/postgresql";

/** The folder of Postgres's programs, if it is installed. */
export const postgresFolder = [
  ...(process.env.PATH ?? "").split(delimiter),
  ...(existsSync(DEBIAN) ? readdirSync(DEBIAN).map((version) => join(DEBIAN, version, "bin")) : []),
].find((folder) => existsSync(join(folder, "initdb")));

/** Where Postgres's programs are, and how to run them for a cluster in `folder`. @param {string} folder */
function prepare(folder) {
  if (!postgresFolder) throw new Error("No `initdb` was found. Install Postgres.");
  // Postgres refuses to run as root.
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  if (user.uid) chownSync(folder, NOBODY, NOBODY);
  // A folder on PATH may hold links to only some of them.
  return {
    programs: dirname(realpathSync(join(postgresFolder, "initdb"))),
    options: { ...user, cwd: folder },
  };
}

/** Makes a cluster in `folder` that streams from a running one. @param {string} primaryFolder @param {string} folder */
export function copyAsStandby(primaryFolder, folder) {
  const { programs, options } = prepare(folder);
  const args = ["-h", primaryFolder, "-U", "postgres", "-D", "data", "-R", "-c", "fast", "--no-sync"];
  execFileSync(join(programs, "pg_basebackup"), args, options);
}

/**
 * Serves the cluster in `folder`, making it if need be, on a socket in that folder.
 * @param {string} folder @param {string[]} settings
 */
export async function startPostgres(folder, settings) {
  const { programs, options } = prepare(folder);
  const initArgs = ["-D", "data", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"];
  if (!existsSync(join(folder, "data"))) execFileSync(join(programs, "initdb"), initArgs, options);
  const args = [
    "-D",
    "data",
    "-k",
    folder,
    ...["listen_addresses=", ...settings].flatMap((setting) => ["-c", setting]),
  ];
  const server = spawn(join(programs, "postgres"), args, options);
  const exited = once(server, "exit");
  let said = "";
  await new Promise((resolve, reject) => {
    server.stderr.on("data", (text) => {
      said += text;
      if (String(text).includes("ready to accept")) resolve(undefined);
    });
    server.on("exit", () => reject(new Error(`Postgres did not start: ${said}`)));
  });
  return {
    pid: server.pid,
    log: () => said,
    async stop() {
      server.kill("SIGINT");
      await exited;
    },
  };
}
