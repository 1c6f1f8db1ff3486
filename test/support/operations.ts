import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { ADMIN, postgresUrl, withPostgres } from "./server";

/** Runs a console command with an environment built from nothing. */
export function spawnCommand(args: string[], env: Record<string, string | undefined> = {}) {
  const child = spawn(process.execPath, [resolve("bin/hookline.mjs"), ...args], {
    env: { PATH: process.env.PATH, ...env } as NodeJS.ProcessEnv,
  });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (output += text));
  return Object.assign(
    once(child, "close").then(([code]) => ({ code, output })),
    { child },
  );
}

export async function newPostgres() {
  const name = `test_${randomBytes(6).toString("hex")}`;
  await query(postgresUrl("postgres"), `CREATE DATABASE ${name}`);
  return postgresUrl(name);
}

export const query = (url: string, sql: string): Promise<any[]> =>
  withPostgres(url, async (client) => (await client.query(sql)).rows);

export const send = (url: string, body: BodyInit, headers = {}, token = ADMIN.token) =>
  fetch(`${url}/api/v1/events`, {
    method: "POST",
    headers: { authorization: `Bearer ${token}`, ...headers },
    body,
  });

/** The path of every route under /api/v1 that can be read, such as `/repos/[id]/rules`. */
export function readablePaths() {
  return readdirSync("app/api/v1", { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith("route.ts") && /\bGET\b/.test(readFileSync(`app/api/v1/${file}`, "utf8")))
    .map((file) => `/${dirname(file)}`)
    .toSorted();
}
