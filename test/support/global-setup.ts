import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { TestProject } from "vitest/node";
import { missing, postgresFolder } from "./programs";

declare module "vitest" {
  interface ProvidedContext {
    postgresSocketFolder: string | undefined;
  }
}

const NOBODY = 65534;

async function startPostgres(programs: string) {
  const folder = mkdtempSync("/tmp/hookline-test-postgres-");
  // Postgres refuses to run as root.
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  if (user.uid) chownSync(folder, NOBODY, NOBODY);
  const options = { ...user, cwd: folder };
  execFileSync(
    join(programs, "initdb"),
    ["-D", "data", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"],
    options,
  );
  // A zone other than UTC, as many real servers have.
  const settings = ["listen_addresses=", "fsync=off", "timezone=Asia/Kathmandu"].flatMap((setting) => [
    "-c",
    setting,
  ]);
  const server = spawn(join(programs, "postgres"), ["-D", "data", "-k", folder, ...settings], options);
  await new Promise((resolve, reject) => {
    server.stderr.on("data", (line) => String(line).includes("ready to accept") && resolve(undefined));
    server.on("exit", () => reject(new Error("Postgres did not start")));
  });
  return {
    folder,
    async stop() {
      server.kill("SIGINT");
      await once(server, "exit");
      rmSync(folder, { recursive: true });
    },
  };
}

export default async function setup(project: TestProject) {
  const notice = `\n${"!".repeat(100)}\n${missing.map((reason) => `SKIPPED ${reason}\n`).join("")}${"!".repeat(100)}\n`;
  if (missing.length > 0 && process.env.HOOKLINE_TEST_ALL)
    throw new Error(`HOOKLINE_TEST_ALL allows no skips.${notice}`);
  const postgres = postgresFolder ? await startPostgres(postgresFolder) : undefined;
  project.provide("postgresSocketFolder", postgres?.folder);
  return async () => {
    await postgres?.stop();
    if (missing.length > 0) console.warn(notice);
  };
}
