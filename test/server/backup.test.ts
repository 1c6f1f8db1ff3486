import { execFileSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import fc from "fast-check";
import { runner } from "node-pg-migrate";
import { afterAll, beforeAll, describe, expect, inject, onTestFinished, test } from "vitest";
import { verifyArchive } from "@/server/backup/archive";
import { sampleTeam } from "@/server/demo/sample-team";
import { newRepo, newSession } from "../support/events";
import { newPostgres, query, readablePaths, send, spawnCommand } from "../support/operations";
import { isLong } from "../support/programs";
import { addPerson, ADMIN, type Server, signIn, spawnServe, startServer } from "../support/server";

const EVENTS = isLong ? 100_000 : 3000;
const AWKWARD = "printf 'tab\\t\t\\\\N \\. \"é한🙂\"'\r\n\\.\nend";

const scratch = mkdtempSync(join(tmpdir(), "hookline-backup-"));
afterAll(() => rmSync(scratch, { recursive: true }));
const at = (name: string) => join(scratch, name);

async function succeed(args: string[], env = {}) {
  const { code, output } = await spawnCommand(args, env);
  expect(code, output).toBe(0);
  return output;
}

async function refusal(args: string[], env = {}) {
  const { code, output } = await spawnCommand(args, env);
  expect(code, output).toBe(1);
  expect(output.trim().split("\n")).toHaveLength(1);
  return output;
}

async function serve(args: string[], env = {}) {
  const running = spawnServe(["--port", "0", ...args], env);
  onTestFinished(async () => {
    running.child.kill();
    await running.exited;
  });
  return { url: await running.ready };
}

const servePostgres = (url: string) =>
  serve([], { DATABASE_URL: url, HOOKLINE_SECRET: "made-up-signing-secret" });

const read = (url: string, path: string, token = ADMIN.token) =>
  fetch(`${url}/api/v1${path}`, { headers: { authorization: `Bearer ${token}` } });

/** Every row of every table, and the tables' shape, in which all partitions of a table count as one. */
async function fingerprint(url: string) {
  const tables = await query(url, "SELECT tablename FROM pg_tables WHERE schemaname = 'public' ORDER BY 1");
  const digests = tables.map(
    ({ tablename }) =>
      `SELECT '${tablename}', md5(string_agg(t::text, '' ORDER BY t::text)) FROM ${tablename} t`,
  );
  return [await query(url, digests.join(" UNION ALL ")), await shapeOf(url)];
}

const shapeOf = (url: string) =>
  query(
    url,
    `SELECT DISTINCT regexp_replace(indexdef, '[0-9]', '', 'g') AS line FROM pg_indexes WHERE schemaname = 'public'
     UNION ALL SELECT conname || pg_get_constraintdef(pg_constraint.oid) FROM pg_constraint JOIN pg_class c ON c.oid = conrelid WHERE NOT relispartition
     UNION ALL SELECT tgname || tgenabled::text FROM pg_trigger WHERE NOT tgisinternal AND tgparentid = 0
     UNION ALL SELECT indexrelid::regclass::text FROM pg_index WHERE NOT indisvalid
     UNION ALL SELECT nspname FROM pg_namespace ORDER BY 1`,
  );

describe.skipIf(!inject("postgresSocketFolder"))("a backup", { timeout: 300_000 }, () => {
  const now = Date.now();
  const filters = `?from=${new Date(now - 91 * 86_400_000).toISOString()}&to=${new Date(now).toISOString()}`;
  const file = at("team.backup");
  const { repos, people } = sampleTeam(1, { people: 200, repos: 3, sessionsADay: 1.2 }, now - 3600_000);
  let source: Server;
  let member: Awaited<ReturnType<typeof addPerson>>;
  let answers: Record<string, any>;
  let total: number;

  /** An id in a path is that of the first row of the list above it. */
  async function readEverything(url: string) {
    const found: Record<string, any> = {};
    for (const pattern of readablePaths()) {
      const path = pattern.replace(
        /^(.*?)\/\[\w+\]/,
        (_, list) => `${list}/${found[list]?.body.rows?.[0]?.id}`,
      );
      const response = await read(url, `${path}${filters}&limit=1000`);
      const text = (await response.text()).replaceAll(url, "");
      const isJson = response.headers.get("content-type")?.startsWith("application/json");
      // Reading with a token is a use of it.
      const body = isJson && JSON.parse(text, (key, value) => (key === "lastUsedAt" ? undefined : value));
      found[pattern] = { status: response.status, body };
    }
    return found;
  }

  beforeAll(async () => {
    source = await startServer();
    member = await addPerson(source, "member");
    for (const [index, person] of people.entries()) {
      const events = person.events();
      for (let start = 0; start < events.length; start += 5000)
        await source.post(
          "/events",
          { events: events.slice(start, start + 5000) },
          index % 2 ? member.machineToken : ADMIN.token,
        );
      if ((await source.get(`/events${filters}&limit=1`)).total >= EVENTS) break;
    }
    await source.post("/events", {
      events: [newSession(repos[0]!.repo, now - 5000).run("printf", "ok", 1, AWKWARD)],
    });
    for (const { repo, versions } of repos)
      await source.post("/policies", { repo, policy: versions.at(-1)!.policy });
    // First, since reading an export adds to the audit log.
    await succeed(["backup", file, "--data", source.dataFolder]);
    answers = await readEverything(source.url);
    total = answers["/events"].body.total;
  }, 600_000);
  afterAll(() => source.dispose());

  test(`of ${EVENTS} events gives the same answers on Postgres, and again when moved back`, async () => {
    expect(total).toBeGreaterThan(EVENTS);
    expect(Object.values(answers).filter(({ body }: any) => body.rows?.length > 0).length).toBeGreaterThan(
      12,
    );
    expect(statSync(file).mode & 0o777).toBe(0o600);

    const DATABASE_URL = await newPostgres();
    await succeed(["restore", file], { DATABASE_URL });
    const onPostgres = await servePostgres(DATABASE_URL);
    await succeed(["backup", at("back.backup")], { DATABASE_URL });
    await succeed(["restore", at("back.backup"), "--data", at("back")]);
    const embedded = await serve(["--data", at("back")]);

    for (const { url } of [onPostgres, embedded]) {
      for (const [path, answer] of Object.entries(await readEverything(url)))
        expect.soft(answer, path).toEqual(answers[path]);
      expect(await signIn({ url } as Server, member)).not.toBe("");
      const resent = people[0]!.events().slice(0, 10);
      expect(await (await send(url, JSON.stringify({ events: resent }))).json()).toMatchObject({
        stored: 0,
        duplicate: 10,
      });
      const fresh = JSON.stringify({ events: [newSession(newRepo()).run("ls")] });
      expect(await (await send(url, fresh, {}, member.machineToken)).json()).toMatchObject({ stored: 1 });
    }
  });

  test("is refused wherever it is cut off or damaged", async () => {
    const whole = readFileSync(file);
    // The ten bytes of gzip's own header hold no data.
    const places = fc.integer({ min: 10, max: whole.length - 1 });
    await fc.assert(
      fc.asyncProperty(places, fc.boolean(), async (place, isCut) => {
        writeFileSync(at("bad"), isCut ? whole.subarray(0, place) : whole.with(place, whole[place]! ^ 0xff));
        await expect(verifyArchive(at("bad"))).rejects.toThrow(/cut off, damaged/);
      }),
      {
        seed: 7,
        numRuns: 16,
        examples: [
          [0, true],
          [whole.length - 1, true],
          [whole.length - 6, false],
        ],
      },
    );
  });

  test("changes nothing when it is refused, and replaces data only when asked to", async () => {
    const target = await startServer("postgres");
    onTestFinished(() => target.dispose());
    const url = target.env.DATABASE_URL!;
    await target.post("/events", { events: [newSession(newRepo(), Date.UTC(2024, 5)).run("ls")] });
    expect(await refusal(["restore", file, "--replace"], target.env)).toContain("A server is using");
    await target.stop();
    await query(url, "CREATE TABLE unrelated AS SELECT 1 AS kept");
    const before = await fingerprint(url);

    const whole = readFileSync(file);
    const edited = (from: RegExp, to: string) =>
      gzipSync(Buffer.from(gunzipSync(whole).toString("latin1").replace(from, to), "latin1"), { level: 1 });
    for (const [content, message] of [
      [whole.subarray(0, whole.length - 100), "cut off"],
      ["not a backup", "not a Hookline backup"],
      [edited(/"0001_/, '"9999_'), "A newer release"],
      [edited(/"hooklineBackup":1/, '"hooklineBackup":2'), "A newer release"],
      // Sound as a file, but the database refuses one of its rows.
      [edited(/\tmember\t/, "\tnobody\t"), "keeps the data that it had"],
    ] as const) {
      writeFileSync(at("bad"), content);
      expect(await refusal(["restore", at("bad"), "--replace"], target.env)).toContain(message);
    }
    expect(await refusal(["restore", file], target.env)).toContain("add --replace");
    expect(await fingerprint(url)).toEqual(before);

    writeFileSync(at("bad"), whole.subarray(0, 5000));
    await refusal(["restore", at("bad"), "--data", at("never")]);
    expect(existsSync(at("never"))).toBe(false);

    await succeed(["restore", file, "--replace"], target.env);
    expect(await shapeOf(url)).toEqual(before[1]);
    expect(await query(url, "TABLE unrelated")).toEqual([{ kept: 1 }]);
    await target.start();
    expect(
      (await target.get(`/events?from=2024-01-01T00:00:00Z&to=${new Date(now).toISOString()}`)).total,
    ).toBe(total);
  });

  test("from an older release is migrated, into an empty database or a newer one", async () => {
    const old = await newPostgres();
    await runner({
      databaseUrl: old,
      dir: "prisma/migrations",
      direction: "up",
      count: 1,
      migrationsTable: "migrations",
      log() {},
    });
    await query(
      old,
      "INSERT INTO people (email, name, role, password_hash) VALUES ('old@example.com', 'Old', 'admin', 'x')",
    );
    await succeed(["backup", at("old.backup")], { DATABASE_URL: old });
    expect(await query(old, "SELECT name FROM migrations")).toHaveLength(1);

    const DATABASE_URL = await newPostgres();
    const shapes = [];
    for (const flags of [[], ["--replace"]]) {
      await succeed(["restore", at("old.backup"), ...flags], { DATABASE_URL });
      expect(await query(DATABASE_URL, "SELECT name FROM migrations")).toHaveLength(
        readdirSync("prisma/migrations").length,
      );
      expect(await query(DATABASE_URL, "SELECT name FROM people")).toEqual([{ name: "Old" }]);
      await query(DATABASE_URL, "UPDATE people SET name = 'Changed'");
      shapes.push(await shapeOf(DATABASE_URL));
    }
    expect(shapes[1]).toEqual(shapes[0]);
  });

  test.for(["embedded", "postgres"] as const)(
    "of a busy server is one moment of it, and costs it no event: %s",
    async (database) => {
      const server = await startServer(database);
      onTestFinished(() => server.dispose());
      const repo = newRepo();
      const batch = () => ({ events: Array.from({ length: 7 }, () => newSession(repo).run("ls")) });
      let sent = (await server.post("/events", batch())).stored;
      let isDone = false;
      const backup = succeed(
        ["backup", at(`busy-${database}`), "--data", server.dataFolder],
        server.env,
      ).finally(() => (isDone = true));
      while (!isDone) sent += (await server.post("/events", batch())).stored;
      await backup;
      expect((await server.get("/events")).total).toBe(sent);
      expect(readdirSync(server.dataFolder)).not.toContain("snapshot");

      // A server that nobody has claimed yet can stay up.
      const other =
        database === "postgres"
          ? { args: ["--data", at("unclaimed")], env: {} }
          : { args: ["--data", at("secret-only")], env: { DATABASE_URL: await newPostgres() } };
      const { url } = await serve(other.args, other.env);
      await succeed(["restore", at(`busy-${database}`), ...other.args], other.env);
      const list = async (path: string) => (await read(url, path)).json();
      const kept = (await list("/events")).total;
      expect(kept).toBeGreaterThan(0);
      expect(kept % 7).toBe(0);
      expect((await list("/commands")).rows).toMatchObject([{ command: "ls", runs: kept }]);
      expect((await list("/sessions")).total).toBe(kept);
    },
  );

  test("that is stopped leaves the old file, and the server goes on", async () => {
    mkdirSync(at("stopped"));
    writeFileSync(at("stopped/file"), "the backup before");
    for (const signal of ["SIGTERM", "SIGKILL"] as const) {
      const backup = spawnCommand(["backup", at("stopped/file"), "--data", source.dataFolder]);
      await expect
        .poll(() => existsSync(join(source.dataFolder, "snapshot/postgres")), { interval: 5 })
        .toBe(true);
      backup.child.kill(signal);
      await backup;
      if (signal === "SIGTERM") expect(readdirSync(at("stopped"))).toEqual(["file"]);
      expect(readFileSync(at("stopped/file"), "utf8")).toBe("the backup before");
      expect((await source.get(`/events${filters}`)).total).toBe(total);
    }
    await source.stop();
    await source.start();
    expect(readdirSync(source.dataFolder)).not.toContain("snapshot");
  });

  test("says what is wrong with its arguments", async () => {
    const data = ["--data", source.dataFolder];
    expect(await refusal(["backup", at("x"), "--data", at("mistyped")])).toContain("There is no database in");
    expect(existsSync(at("mistyped"))).toBe(false);
    expect(await refusal(["backup", at("no/folder"), ...data])).toContain("Cannot write");
    execFileSync("mkfifo", [at("pipe")]);
    expect(await refusal(["backup", at("pipe"), ...data])).toContain("not an ordinary file");
    expect(await refusal(["backup", at("x"), ...data], { DATABASE_URL: await newPostgres() })).toContain(
      "Both --data and",
    );
    expect(await refusal(["restore", at("missing"), ...data])).toContain("Cannot read");
    expect(await spawnCommand(["restore"])).toMatchObject({
      code: 2,
      output: expect.stringContaining("Usage:"),
    });
  });
});
