import { mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import pg from "pg";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { copyAsStandby, postgresFolder, startPostgres } from "../../scripts/postgres.mjs";
import { newRepo, newSession } from "../support/events";
import { ADMIN, HEADLESS, requestAs, type Server, signIn, spawnServe } from "../support/server";

describe.skipIf(!postgresFolder)("two app replicas, a primary and a streaming standby", () => {
  const [primaryFolder, standbyFolder] = ["primary", "standby"].map((name) =>
    mkdtempSync(`/tmp/hookline-test-${name}-`),
  ) as [string, string];
  const urlOf = (folder: string, name = "postgres") => `postgres://postgres@localhost/${name}?host=${folder}`;
  const startStandby = () => startPostgres(standbyFolder, ["fsync=off", "log_statement=all"]);
  const apps: ReturnType<typeof spawnServe>[] = [];
  let primary, standby, first: string, second: string;

  function serve(readUrl = urlOf(standbyFolder), secret = "made-up-signing-secret") {
    const app = spawnServe(["--port", "0", "--data", join(primaryFolder, "unused")], {
      ...HEADLESS,
      HOOKLINE_SECRET: secret,
      DATABASE_URL: `${urlOf(primaryFolder)}&application_name=hookline+server`,
      DATABASE_READ_URL: readUrl,
    });
    apps.push(app);
    return app;
  }

  async function query(folder: string, sql: string) {
    const client = new pg.Client(urlOf(folder));
    await client.connect();
    return (await client.query(sql).finally(() => client.end())).rows;
  }

  async function call(url: string, path: string, body?: object) {
    const method = body ? "POST" : "GET";
    const headers = { authorization: `Bearer ${ADMIN.token}` };
    const response = await fetch(`${url}/api/v1${path}`, { method, headers, body: JSON.stringify(body) });
    expect(response.status, path).toBe(200);
    return path.includes("csv") ? response.text() : response.json();
  }

  const session = newSession(newRepo());
  let runs = 0;
  /** One more run goes to one replica, and the other has to show it at once. */
  async function expectFresh(reader = second) {
    const { pulse } = await call(reader, "/pulse");
    await call(first, "/events", { events: [session.run("npm test")] });
    expect((await call(reader, "/pulse")).pulse).not.toBe(pulse);
    expect((await call(reader, "/commands")).rows).toMatchObject([{ command: "npm test", runs: ++runs }]);
  }

  /** The statements that the standby runs for a request. */
  async function seenByStandby(path: string) {
    const before = standby.log().length;
    await call(second, path);
    await query(standbyFolder, "SELECT 'the end'");
    await expect.poll(() => standby.log().slice(before)).toContain("the end");
    return standby.log().slice(before);
  }
  const expectStandbyInUse = (path = "/commands") =>
    expect.poll(() => seenByStandby(path), { message: path }).toMatch(/FROM (rollups|events)/);

  beforeAll(async () => {
    primary = await startPostgres(primaryFolder, ["fsync=off"]);
    copyAsStandby(primaryFolder, standbyFolder);
    standby = await startStandby();
    [first, second] = await Promise.all([serve().ready, serve().ready]);
  });

  afterAll(async () => {
    for (const { child } of apps) child.kill();
    await Promise.all(apps.map(({ exited }) => exited));
    await standby?.stop();
    await primary?.stop();
    for (const folder of [primaryFolder, standbyFolder]) rmSync(folder, { recursive: true });
  });

  test("started at once on an empty database, migrate it once and make one admin", async () => {
    const [counts] = await query(
      primaryFolder,
      `SELECT (SELECT count(*) - count(DISTINCT name) FROM migrations)::int AS repeats,
        (SELECT count(*) FROM people)::int AS people, (SELECT count(*) FROM tokens)::int AS tokens`,
    );
    expect(counts).toEqual({ repeats: 0, people: 1, tokens: 1 });
    expect(apps.map((app) => app.output()).join("")).not.toMatch(/"level":"error"/);
  });

  test("leave a job alone that one of them has run, and a read address that is no standby", async () => {
    await expect
      .poll(() =>
        query(primaryFolder, "SELECT FROM jobs WHERE name = 'delete-expired' AND due_at > now() + '30 s'"),
      )
      .toHaveLength(1);
    const readHolder = () => query(primaryFolder, "SELECT holder FROM jobs WHERE name = 'delete-expired'");
    await query(primaryFolder, "UPDATE jobs SET due_at = now() + '1 hour' WHERE name = 'delete-expired'");
    const holder = await readHolder();
    const late = serve(urlOf(primaryFolder));
    await expectFresh(await late.ready);
    expect(await readHolder()).toEqual(holder);
    expect(late.output()).toContain("is not a streaming standby");
  });

  test("are told, and not stopped, when one has another secret", async () => {
    expect(apps.map((app) => app.output()).join("")).not.toContain("HOOKLINE_SECRET");
    const odd = serve(undefined, "another-made-up-secret");
    await call(await odd.ready, "/me");
    odd.child.kill();
    expect((await odd.exited).output).toMatch(
      /"warn".*different HOOKLINE_SECRET.*Give every replica the same/,
    );
  });

  test("share a sign-in, and its end", async () => {
    const [one, other] = [{ url: first }, { url: second }] as [Server, Server];
    const cookie = await signIn(one, ADMIN);
    expect((await requestAs(other, cookie, "GET", "/me")).status).toBe(200);
    await requestAs(other, await signIn(other, ADMIN), "DELETE", "/me/sessions");
    expect((await requestAs(one, cookie, "GET", "/me")).status).toBe(401);
  });

  test("store a batch once that both get at the same moment", async () => {
    const other = newSession(newRepo(), Date.now() - 100 * 24 * 3600_000);
    const events = Array.from({ length: 200 }, () => other.edit("src/cart.ts"));
    const answers = await Promise.all([first, second].map((url) => call(url, "/events", { events })));
    expect(answers.map(({ stored }) => stored).sort((a, b) => a - b)).toEqual([0, 200]);
  });

  test("read views from the standby, and check access on the primary", async () => {
    await expectFresh();
    const views = [
      "overview",
      "attention",
      "commands",
      "files",
      "blocked",
      "events",
      "events?format=csv",
      "suggestions",
    ];
    for (const view of views) await expectStandbyInUse(`/${view}`);
    for (const list of [
      "sessions",
      "usage",
      "gates",
      "coverage",
      "tools",
      "people",
      "audit",
      "suggestions/lines",
    ])
      await call(second, `/${list}`);
    expect(standby.log()).not.toMatch(/ERROR|"hash" = /);
  });

  test("show each new event at once, far past a sequence's step of 32", async () => {
    for (let round = 0; round < 34; round++) await expectFresh();
  });

  test("show new events and changes while the standby is behind", async () => {
    await expectStandbyInUse();
    await query(standbyFolder, "SELECT pg_wal_replay_pause()");
    await expectFresh();
    await call(first, "/invitations", { role: "viewer" });
    expect((await call(second, "/audit")).rows[0].action).toBe("member.invited");
    await query(standbyFolder, "SELECT pg_wal_replay_resume()");
    await expectStandbyInUse();
  });

  test("answer from the primary when a read fails on the standby", async () => {
    await query(
      primaryFolder,
      `ALTER TABLE segments RENAME TO real_segments;
       CREATE VIEW segments AS SELECT * FROM real_segments WHERE 1 / (NOT pg_is_in_recovery())::int = 1`,
    );
    await expect
      .poll(async () => {
        expect((await call(second, "/commands")).rows).toMatchObject([{ runs }]);
        return standby.log();
      })
      .toContain("division by zero");
    await query(primaryFolder, "DROP VIEW segments; ALTER TABLE real_segments RENAME TO segments");
  });

  test("go on while the standby is down, and return to it", async () => {
    await expectStandbyInUse();
    await standby.stop();
    await expectFresh();
    await expectFresh();
    expect((await fetch(`${second}/api/health`)).status).toBe(200);
    standby = await startStandby();
    await expectStandbyInUse();
  });

  test("go on while the standby is silent", async () => {
    const backends = await query(
      standbyFolder,
      "SELECT pid FROM pg_stat_activity WHERE datname IS NOT NULL AND pid <> pg_backend_pid() AND query NOT LIKE '%the end%'",
    );
    const pids = [standby.pid, ...backends.map(({ pid }) => pid)];
    for (const pid of pids) process.kill(pid, "SIGSTOP");
    await expectFresh().finally(() => pids.forEach((pid) => process.kill(pid, "SIGCONT")));
    await expectStandbyInUse();
  });

  test("leave a standby that was promoted", async () => {
    await query(standbyFolder, "SELECT pg_promote()");
    await expectFresh();
  });
});

test("a read replica needs its primary", async () => {
  const { code, output } = await spawnServe(["--port", "0"], {
    DATABASE_READ_URL: "postgres://localhost/none",
  }).exited;
  expect([code, output]).toEqual([1, expect.stringContaining("also set DATABASE_URL")]);
});
