// @ts-check
// A private Postgres server, for tests and benchmarks.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, readdirSync } from "node:fs";
import { delimiter, join } from "node:path";

const NOBODY = 65534;
const DEBIAN = "/usr/lib/postgresql";

/** The folder of Postgres's programs, if it is installed. */
export const postgresFolder = [
  ...(process.env.PATH ?? "").split(delimiter),
  ...(existsSync(DEBIAN) ? readdirSync(DEBIAN).map((version) => join(DEBIAN, version, "bin")) : []),
].find((folder) => existsSync(join(folder, "initdb")));

/**
 * Serves the cluster in `folder`, making it if need be, on a socket in that folder.
 * @param {string} folder @param {string[]} settings
 */
export async function startPostgres(folder, settings) {
  if (!postgresFolder) throw new Error("No `initdb` was found. Install Postgres.");
  // Postgres refuses to run as root.
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  if (user.uid) chownSync(folder, NOBODY, NOBODY);
  const options = { ...user, cwd: folder };
  const initArgs = ["-D", "data", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"];
  if (!existsSync(join(folder, "data"))) execFileSync(join(postgresFolder, "initdb"), initArgs, options);
  const args = [
    "-D",
    "data",
    "-k",
    folder,
    ...["listen_addresses=", ...settings].flatMap((setting) => ["-c", setting]),
  ];
  const server = spawn(join(postgresFolder, "postgres"), args, options);
  const exited = once(server, "exit");
  await new Promise((resolve, reject) => {
    let said = "";
    server.stderr.on(
      "data",
      (line) => (said = String(line)).includes("ready to accept") && resolve(undefined),
    );
    server.on("exit", () => reject(new Error(`Postgres did not start: ${said}`)));
  });
  return {
    pid: server.pid,
    async stop() {
      server.kill("SIGINT");
      await exited;
    },
  };
}
