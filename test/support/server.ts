import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import pg from "pg";
import { describe, inject } from "vitest";
import { borrowEmbedded } from "@/server/database/embedded";
import { isLong } from "./programs";

export const ADMIN = {
  email: "admin@example.com",
  password: "made-up password",
  token: "made-up-admin-token-for-tests",
};
export const HEADLESS = {
  HOOKLINE_ADMIN_EMAIL: ADMIN.email,
  HOOKLINE_ADMIN_PASSWORD: ADMIN.password,
  HOOKLINE_ADMIN_TOKEN: ADMIN.token,
};

export type Database = "embedded" | "postgres";

export function describeOnEachDatabase(name: string, suite: (database: Database) => void) {
  describe(`${name}, embedded`, () => suite("embedded"));
  describe.skipIf(!inject("postgresSocketFolder"))(`${name}, on Postgres`, () => suite("postgres"));
}

/** Running every suite twice would take CI past its time. */
export function describeOnOneDatabase(name: string, suite: (database: Database) => void) {
  if (isLong) return describeOnEachDatabase(name, suite);
  describe(name, () => suite(inject("postgresSocketFolder") ? "postgres" : "embedded"));
}

export const postgresUrl = (name: string) =>
  `postgres://postgres@localhost/${name}?host=${inject("postgresSocketFolder")}`;

export async function withPostgres<Result>(url: string, work: (client: pg.Client) => Promise<Result>) {
  const client = new pg.Client(url);
  await client.connect();
  return work(client).finally(() => client.end());
}

/** Runs `hookline serve` with an environment built from nothing. */
export function spawnServe(
  args: string[],
  env: Record<string, string | undefined> = {},
  wrapper: string[] = [],
) {
  // Optimising most of Postgres would be a third of a short-lived server's work.
  const node = [process.execPath, "--wasm-tiering-budget=200000000", "--trace-deprecation"];
  const [program, ...rest] = [...wrapper, ...node, resolve("bin/hookline.mjs"), "serve", ...args];
  const child = spawn(program!, rest, {
    env: { PATH: process.env.PATH, ...env } as NodeJS.ProcessEnv,
    cwd: tmpdir(),
  });
  let output = "";
  const exited = once(child, "close").then(([code]) => ({ code, output }));
  const ready = new Promise<string>((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (text) => {
        output += text;
        const url = /ready at (\S+)/.exec(output)?.[1];
        if (url) resolve(url);
      });
    }
    void exited.then(() => reject(new Error(`The server ended: ${output}`)));
  });
  ready.catch(() => {});
  return { child, ready, exited, output: () => output };
}

export type Server = Awaited<ReturnType<typeof startServer>>;

export async function startServer(
  database: Database = "embedded",
  variables: Record<string, string> = HEADLESS,
) {
  const folder = mkdtempSync(join(tmpdir(), "hookline-server-"));
  const dataFolder = join(folder, "data");
  const name = `test_${randomBytes(6).toString("hex")}`;
  if (database === "postgres")
    await withPostgres(postgresUrl("postgres"), (client) => client.query(`CREATE DATABASE ${name}`));
  const env = { ...variables, DATABASE_URL: database === "postgres" ? postgresUrl(name) : undefined };

  let running = spawnServe(["--port", "0", "--data", dataFolder], env);
  const url = await running.ready;
  let earlierOutput = "";

  async function request(method: string, path: string, body?: unknown, token: string | null = ADMIN.token) {
    const response = await fetch(`${url}/api/v1${path}`, {
      method,
      headers: token ? { authorization: `Bearer ${token}` } : {},
      body: body === undefined ? undefined : JSON.stringify(body),
    });
    return { status: response.status, body: await response.json() };
  }

  async function succeed(method: string, path: string, body?: unknown, token?: string | null) {
    const answer = await request(method, path, body, token);
    if (answer.status !== 200)
      throw new Error(
        `${method} ${path}: ${answer.status} ${answer.body.error}\n${running
          .output()
          .replace(/\n +at .*/g, "")
          .slice(-600)}`,
      );
    return answer.body;
  }

  async function stop(signal: NodeJS.Signals = "SIGTERM") {
    running.child.kill(signal);
    return running.exited;
  }

  async function start() {
    earlierOutput += running.output();
    running = spawnServe(["--port", new URL(url).port, "--data", dataFolder], env);
    await running.ready;
  }

  /** Looks into the database itself. The embedded one's server waits meanwhile. */
  async function inspect<Result>(work: (query: (sql: string) => Promise<any[]>) => Promise<Result>) {
    if (env.DATABASE_URL)
      return withPostgres(env.DATABASE_URL, (client) => work(async (sql) => (await client.query(sql)).rows));
    const { pool } = borrowEmbedded(dataFolder);
    const client = await pool.connect();
    try {
      return await work(async (sql) => (await client.query(sql)).rows);
    } finally {
      // The session is the server's too.
      await client.query("RESET session_replication_role");
      client.release();
      await pool.end();
    }
  }

  return {
    url,
    dataFolder,
    env,
    request,
    get: (path: string, token?: string) => succeed("GET", path, undefined, token),
    post: (path: string, body: unknown, token?: string | null) => succeed("POST", path, body, token),
    patch: (path: string, body: unknown) => succeed("PATCH", path, body),
    output: () => earlierOutput + running.output(),
    stop,
    start,
    inspect,
    /** Every row of every table, as text. */
    dump: () =>
      inspect(async (query) => {
        const rows = [];
        for (const { tablename } of await query(
          "SELECT tablename FROM pg_tables WHERE schemaname = 'public'",
        )) {
          rows.push(await query(`SELECT t::text FROM ${tablename} t`));
        }
        return JSON.stringify(rows);
      }),
    async dispose() {
      await stop();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

export const cookiesOf = (response: Response) =>
  response.headers.getSetCookie().map((cookie) => cookie.split(";")[0]!);

/** Posts a form to next-auth as its client would. */
export async function postAuthForm(
  { url }: { url: string },
  path: string,
  fields: Record<string, string> = {},
  { cookie = "", ...headers }: Record<string, string> = {},
) {
  const csrf = await fetch(`${url}/api/auth/csrf`, { headers });
  return fetch(`${url}/api/auth/${path}`, {
    method: "POST",
    redirect: "manual",
    headers: { ...headers, cookie: [...cookiesOf(csrf), cookie].join("; ") },
    body: new URLSearchParams({ ...fields, json: "true", csrfToken: (await csrf.json()).csrfToken }),
  });
}

/** Signs in as a browser would, and returns the session's cookie, or "" if refused. */
export async function signIn(server: Server, { email, password }: { email: string; password: string }) {
  const answer = await postAuthForm(server, "callback/credentials", { email, password });
  return cookiesOf(answer).find((cookie) => cookie.includes("session-token")) ?? "";
}

/** Calls the API with a browser's session. */
export async function requestAs(
  server: Server,
  cookie: string,
  method: string,
  path: string,
  body?: unknown,
) {
  const response = await fetch(`${server.url}/api/v1${path}`, {
    method,
    headers: { cookie },
    ...(body !== undefined && { body: JSON.stringify(body) }),
  });
  return { status: response.status, body: await response.json() };
}

/** Invites a made-up person, who accepts and creates a token of each kind that their role allows. */
export async function addPerson(
  server: Server,
  role: string,
  name = `${role}-${randomBytes(3).toString("hex")}`,
) {
  const account = {
    name,
    email: `${name.toLowerCase().replace(/\W+/g, "-")}@example.com`,
    password: "another made-up password",
  };
  const { url } = await server.post("/invitations", { role });
  await server.post("/invitations/accept", { ...account, secret: url.split("/").at(-1) }, null);
  const cookie = await signIn(server, account);
  const newToken = async (kind: string) =>
    (await requestAs(server, cookie, "POST", "/tokens", { name: kind, kind })).body.token;
  const { id } = (await server.get("/people")).rows.find((person: any) => person.email === account.email);
  return { ...account, id, cookie, token: await newToken("api"), machineToken: await newToken("machine") };
}
