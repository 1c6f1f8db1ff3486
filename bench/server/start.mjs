// @ts-check
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { asEnv } from "../hook/workspace.mjs";

export const ADMIN = {
  email: "admin@example.com",
  password: "made-up-password",
  token: "made-up-admin-token-1",
};

export const BIN = join(import.meta.dirname, "../../bin/hookline.mjs");

/** Runs a Node program until it prints its address. @param {string[]} args @param {object} env @param {RegExp} ready */
export async function startProgram(args, env, ready) {
  const startedAt = performance.now();
  const child = spawn(process.execPath, args, { env: asEnv(env), stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(child, "exit");
  const lines = createInterface(child.stdout);
  /** @type {string} */
  const url = await new Promise((resolve, reject) => {
    lines.on("line", (line) => ready.test(line) && resolve(ready.exec(line)?.[1] ?? ""));
    lines.on("close", () => reject(new Error(`${args.join(" ")} did not start.`)));
  });
  return {
    url,
    readyMs: performance.now() - startedAt,
    /** Resident memory. Linux only. */
    memoryMb: () =>
      Math.round(
        Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, "utf8"))?.[1]) / 1000,
      ),
    async stop() {
      child.kill();
      await exited;
    },
  };
}

/** @typedef {Awaited<ReturnType<typeof startServer>>} Server */

/** @param {string} dataFolder @param {string} [databaseUrl] */
export async function startServer(dataFolder, databaseUrl) {
  const env = {
    DATABASE_URL: databaseUrl,
    HOOKLINE_ADMIN_EMAIL: ADMIN.email,
    HOOKLINE_ADMIN_PASSWORD: ADMIN.password,
    HOOKLINE_ADMIN_TOKEN: ADMIN.token,
    HOOKLINE_LOG_LEVEL: "warn",
  };
  const program = await startProgram(
    [BIN, "serve", "--port", "0", "--data", dataFolder],
    env,
    /ready at (http[^\s"]+)/,
  );
  return {
    ...program,
    /** @param {string} path @param {object} [body] */
    async call(path, body) {
      const response = await fetch(`${program.url}/api/v1${path}`, {
        ...(body && { method: "POST", body: JSON.stringify(body) }),
        headers: { authorization: `Bearer ${ADMIN.token}` },
      });
      const text = await response.text();
      if (!response.ok) throw new Error(`${path}: ${text}`);
      return text;
    },
  };
}
