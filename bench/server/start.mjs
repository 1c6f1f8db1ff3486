// @ts-check
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { asEnv } from "../hook/workspace.mjs";

export const ADMIN = {
  email: "admin@example.com",
  password: "made-up-password",
  token: "made-up-admin-token-1",
};

/**
 * Starts a server on a temporary embedded database, or on the empty Postgres that BENCH_DATABASE_URL names.
 * @param {import("../../server/demo/sample-team").TeamSize} [sampleTeam]
 */
export async function startServer(sampleTeam) {
  const folder = await mkdtemp(join(tmpdir(), "hookline-bench-"));
  const env = asEnv({
    DATABASE_URL: process.env.BENCH_DATABASE_URL,
    SAMPLE_TEAM: sampleTeam && JSON.stringify(sampleTeam),
    HOOKLINE_ADMIN_EMAIL: ADMIN.email,
    HOOKLINE_ADMIN_PASSWORD: ADMIN.password,
    HOOKLINE_ADMIN_TOKEN: ADMIN.token,
  });
  const args = [join(import.meta.dirname, "sample-server.mjs"), "--port", "0", "--data", folder];
  const child = spawn(process.execPath, args, { env, stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(child, "exit");
  async function stop() {
    child.kill();
    await exited;
    await rm(folder, { recursive: true });
  }
  for await (const line of createInterface(child.stdout)) {
    const url = /ready at (\S+)/.exec(line)?.[1];
    if (url) return { url, stop, database: env.DATABASE_URL ? "Postgres" : "the embedded database" };
  }
  await stop();
  throw new Error("The server did not start.");
}
