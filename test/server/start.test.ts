import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { newRepo, newSession } from "../support/events";
import { strace } from "../support/programs";
import {
  ADMIN,
  describeOnEachDatabase,
  type Server,
  signIn,
  spawnServe,
  startServer,
} from "../support/server";

const scratch = mkdtempSync(join(tmpdir(), "hookline-start-"));
afterAll(() => rmSync(scratch, { recursive: true }));

async function refusal(args: string[], env = {}) {
  const { code, output } = await spawnServe(["--port", "0", "--data", join(scratch, "data"), ...args], env)
    .exited;
  expect(code).toBe(1);
  expect(output.trim().split("\n")).toHaveLength(1);
  return output;
}

describe("refuses to start, in one sentence", () => {
  test("when the port is taken", async () => {
    const other = createServer().listen(0, "127.0.0.1");
    await once(other, "listening");
    onTestFinished(() => void other.close());
    const { port } = other.address() as any;
    expect(await refusal(["--port", String(port)])).toContain(`Port ${port} is already in use`);
  });

  test("when the database is unreachable, without showing its password", async () => {
    const output = await refusal([], { DATABASE_URL: "postgres://someone:made-up-pw@127.0.0.1:1/hookline" });
    expect(output).toContain("Cannot reach the database at 127.0.0.1:1");
    expect(output).not.toContain("made-up-pw");
  });

  test("when the data folder holds a database that it cannot open", async () => {
    mkdirSync(join(scratch, "other/postgres"), { recursive: true });
    writeFileSync(join(scratch, "other/postgres/PG_VERSION"), "14\n");
    expect(await refusal(["--data", join(scratch, "other")])).toContain("Cannot open the database in");
  });

  test.for([
    [{ HOOKLINE_ADMIN_EMAIL: ADMIN.email }, "also set HOOKLINE_ADMIN_PASSWORD"],
    [{ HOOKLINE_ADMIN_TOKEN: ADMIN.token }, "also set HOOKLINE_ADMIN_EMAIL"],
    [{ HOOKLINE_ADMIN_EMAIL: ADMIN.email, HOOKLINE_ADMIN_PASSWORD: "short" }, "at least 8 characters"],
    [{ HOOKLINE_URL: "hookline.example.com" }, "HOOKLINE_URL: Expected an address"],
    [{ DATABASE_URL: "mysql://localhost/x" }, "DATABASE_URL: Expected postgres://"],
  ] as const)("with %o", async ([env, message]) => {
    expect(await refusal([], env)).toContain(message);
  });
});

describeOnEachDatabase("a first start", (database) => {
  let server: Server;
  beforeAll(async () => void (server = await startServer(database, {})));
  afterAll(() => server.dispose());

  test("can be claimed only through its latest printed link, and only once", async () => {
    const printedSecrets = () => [...server.output().matchAll(/\/invite\/(\S+)/g)].map((match) => match[1]);
    const accept = (secret: unknown, email: string) =>
      server.request(
        "POST",
        "/invitations/accept",
        { secret, name: "First", email, password: ADMIN.password },
        null,
      );
    expect((await accept("guess", "visitor@example.com")).status).toBe(410);
    expect(await signIn(server, ADMIN)).toBe("");

    await server.stop();
    await server.start();
    await expect.poll(printedSecrets).toHaveLength(2);
    const [old, latest] = printedSecrets();
    expect((await accept(old, ADMIN.email)).status).toBe(410);
    const race = await Promise.all([accept(latest, ADMIN.email), accept(latest, ADMIN.email)]);
    expect(race.map(({ status }) => status).sort((a, b) => a - b)).toEqual([200, 410]);

    const cookie = await signIn(server, ADMIN);
    expect((await server.stop()).code).toBe(0);
    await server.start();
    const me = await fetch(`${server.url}/api/v1/me`, { headers: { cookie } });
    expect(await me.json()).toMatchObject({ role: "admin" });
    expect(printedSecrets()).toHaveLength(2);
  });

  test("makes the tables that the Prisma schema describes", async () => {
    const TYPES: Record<string, string> = {
      Int: "int4",
      Float: "float8",
      BigInt: "int8",
      Decimal: "numeric",
      String: "text",
      Boolean: "bool",
      Json: "jsonb",
      Role: "role",
      TokenKind: "token_kind",
    };
    const NATIVE: Record<string, string> = {
      Timestamptz: "timestamptz",
      Uuid: "uuid",
      Date: "date",
      VarBit: "varbit",
      SmallInt: "int2",
      Json: "json",
    };
    const schema = readdirSync("prisma")
      .filter((name) => name.endsWith(".prisma"))
      .map((name) => readFileSync(`prisma/${name}`, "utf8"))
      .join("\n");
    const described = [...schema.matchAll(/^model \w+ \{([^]*?)^\}/gm)].flatMap(([, body]) =>
      [...body!.matchAll(/^ +(\w+) +(\w+)(\?|\[\])?(.*)$/gm)].flatMap(([, field, type, shape, rest]) => {
        const sqlType = NATIVE[/@db\.(\w+)/.exec(rest!)?.[1] ?? ""] ?? TYPES[type!];
        const column = `${/@@map\("(\w+)"/.exec(body!)![1]}.${/@map\("(\w+)"/.exec(rest!)?.[1] ?? field}`;
        return sqlType ? [`${column} ${shape === "[]" ? "_" : ""}${sqlType} ${shape ? "YES" : "NO"}`] : [];
      }),
    );
    const columns = await server.inspect((query) =>
      query(`SELECT table_name || '.' || column_name || ' ' || udt_name || ' ' || is_nullable AS line
        FROM information_schema.columns WHERE table_schema = 'public' AND table_name <> 'migrations'`),
    );
    expect(described.sort()).toEqual(columns.map(({ line }): string => line).sort());
  });
});

describe("the embedded database", () => {
  let server: Server;
  beforeAll(async () => void (server = await startServer("embedded")));
  afterAll(() => server.dispose());

  test("is private, and refuses a second server", async () => {
    expect(statSync(server.dataFolder).mode & 0o777).toBe(0o700);
    expect(await refusal(["--data", server.dataFolder])).toContain("is in use by another Hookline");
    expect((await fetch(`${server.url}/api/health`)).status).toBe(200);
  });

  test("keeps what it acknowledged through kill -9, and starts again at once", async () => {
    const session = newSession(newRepo());
    await server.post("/events", { events: Array.from({ length: 500 }, () => session.run("ls")) });
    await server.stop("SIGKILL");
    await server.start();
    expect((await server.get("/events")).rows).toHaveLength(100);
    expect((await server.get("/commands")).rows).toMatchObject([{ command: "ls", runs: 500 }]);
  });

  test.skipIf(!strace)("syncs its log to disk before it acknowledges", async () => {
    await server.stop();
    const trace = join(scratch, "trace");
    const traced = spawnServe(["--port", "0", "--data", server.dataFolder], {}, [
      strace!,
      "-D",
      "-f",
      "--seccomp-bpf",
      "-y",
      "-e",
      "trace=fsync",
      "-o",
      trace,
    ]);
    onTestFinished(async () => {
      traced.child.kill();
      await traced.exited;
    });
    const url = await traced.ready;
    const countSyncs = () => readFileSync(trace, "utf8").match(/fsync\(\d+<.*pg_wal\/\w+>/g)?.length ?? 0;
    const before = countSyncs();
    const body = JSON.stringify({ events: [newSession(newRepo()).run("ls")] });
    await fetch(`${url}/api/v1/events`, {
      method: "POST",
      headers: { authorization: `Bearer ${ADMIN.token}` },
      body,
    });
    expect(countSyncs()).toBeGreaterThan(before);
  });

  test.skipIf(!strace)("syncs a new database to disk before it moves it in", async () => {
    const [trace, data] = [join(scratch, "first-trace"), join(scratch, "first")];
    const wrapper = [strace!, "-D", "-f", "--seccomp-bpf", "-y", "-e", "trace=fsync", "-o", trace];
    const traced = spawnServe(["--port", "0", "--data", data], {}, wrapper);
    await traced.ready;
    traced.child.kill();
    await traced.exited;
    const synced = readFileSync(trace, "utf8");
    for (const path of [".new/PG_VERSION>", ".new/global/pg_control>", ".new/base>", ".new>", `${data}>`])
      expect(synced.includes(path), path).toBe(true);
  });
});
