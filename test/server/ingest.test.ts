import { gzipSync } from "node:zlib";
import { afterAll, beforeAll, expect, test } from "vitest";
import { newRepo, newSession, randomId } from "../support/events";
import { ADMIN, describeOnEachDatabase, type Server, startServer } from "../support/server";

describeOnEachDatabase("ingest", (database) => {
  let server: Server;
  beforeAll(async () => void (server = await startServer(database)));
  afterAll(() => server.dispose());

  const send = (events: unknown[]) => server.post("/events", { events });
  const list = async (path: string, repo: { key: string }) => {
    const { id } = (await server.get("/repos")).rows.find(({ key }: any) => key === repo.key);
    return server.get(`${path}?repo=${id}&limit=1000`);
  };
  const postRaw = (body: BodyInit, headers = {}) =>
    fetch(`${server.url}/api/v1/events`, {
      method: "POST",
      body,
      headers: { authorization: `Bearer ${ADMIN.token}`, ...headers },
    });

  test("counts stored, duplicate and rejected events, and a bad one holds up nothing", async () => {
    const session = newSession(newRepo());
    const [a, b] = [session.run("ls"), session.run("ls")];
    await send([a]);
    expect(
      await server.post("/events", {
        batch: "b1",
        events: [{ ...a, at: a.at - 86_400_000 }, { ...b, kind: "nope" }, b, b, null],
      }),
    ).toMatchObject({
      batch: "b1",
      stored: 1,
      duplicate: 2,
      rejected: 2,
      rejections: [{ index: 1, reason: expect.stringContaining("kind") }, { index: 4 }],
    });
  });

  test("overlapping batches that arrive together store each event once", async () => {
    const repo = newRepo();
    const sessions = [0, 40, 70].map((days) =>
      newSession(repo, Date.now() - 3600_000 - days * 86_400_000, { branch: `b${days}` }),
    );
    const events = Array.from({ length: 600 }, (_, index) => sessions[index % 3]!.run(`make t${index % 7}`));
    const answers = await Promise.all(
      [0, 1, 2, 3, 4, 5].map((n) => send(n % 2 ? events.slice(n * 50).reverse() : events.slice(n * 50))),
    );
    expect(answers.reduce((sum, { stored }) => sum + stored, 0)).toBe(600);
    expect((await list("/commands", repo)).rows.reduce((sum: number, { runs }: any) => sum + runs, 0)).toBe(
      200,
    );
  });

  test.for([
    ["sessions", "key"],
    ["events", "target"],
    ["episodes", "path"],
    ["rollups", "key"],
  ])("a batch that fails at %s stores nothing, and those beside it are whole", async ([table, column]) => {
    const repo = newRepo();
    const batches = ["a", "fault", "b", "fault", "c"].map((name, place) => {
      const { check, edit } = newSession(repo, undefined, {
        session: name + randomId(),
        branch: `b${place}`,
      });
      return [check("passed"), edit(`${name}.ts`), check("failed")];
    });
    await server.inspect((query) =>
      query(`ALTER TABLE ${table} ADD CONSTRAINT planted CHECK (${column} NOT LIKE 'fault%') NOT VALID`),
    );
    const answers = await Promise.all(batches.map((events) => server.request("POST", "/events", { events })));
    await server.inspect((query) => query(`ALTER TABLE ${table} DROP CONSTRAINT planted`));
    expect(answers.map(({ status }) => status)).toEqual([200, 500, 200, 500, 200]);
    expect((await list("/events", repo)).total).toBe(9);
    expect(await send(batches.flat())).toMatchObject({ stored: 6, duplicate: 9 });
    expect((await list("/files", repo)).rows[0]).toMatchObject({ path: "fault.ts", edits: 2, breaks: 2 });
  });

  test("stores NUL, lone surrogates and the longest values in any field", async () => {
    const odd = "a\0b\ud800c\\u0000😀";
    const incompressible = (length: number) =>
      Array.from({ length }, (_, index) => String.fromCharCode(0x4e00 + ((index * 7919) % 20000))).join("");
    const repo = newRepo(odd);
    const long = newSession({ key: incompressible(500), name: "long" }, undefined, {
      folder: incompressible(1000),
      branch: incompressible(200),
    });
    const events = [
      newSession(repo, undefined, { branch: odd, folder: odd, session: odd }).run(odd),
      long.edit(incompressible(4000)),
      long.run(incompressible(200)),
    ];
    expect(await send(events)).toMatchObject({ stored: 3 });
    expect(await server.get(`/events/${events[0]!.id}`)).toMatchObject({
      target: "a\uFFFDb\uFFFDc\\u0000😀",
    });
  });

  test("a hook's report of a call stands, whether an import of it comes before or after", async () => {
    const results = [];
    for (const isImportFirst of [true, false]) {
      const repo = newRepo();
      const { event, run } = newSession(repo);
      const live = [
        event({ kind: "call", call: { tool: "Bash", matches: [{ rule: "a", stage: "warn" }] } }),
        run("make", "ok", 250),
      ];
      const imported = live.map((each: any) => ({
        ...each,
        at: each.at - 86_400_000,
        isImported: true,
        outcome: each.outcome && { status: "ok" },
      }));
      await send(isImportFirst ? imported : live);
      for (const batch of [isImportFirst ? live : imported, imported, live])
        expect(await send(batch)).toMatchObject({ stored: 0, duplicate: 2 });
      const { totals, series } = await list("/overview", repo);
      expect(await server.get(`/events/${live[0]!.id}`)).toMatchObject({ isImported: false });
      results.push({
        totals,
        series,
        commands: await list("/commands", repo),
        events: (await list("/events", repo)).rows.length,
      });
    }
    expect(results[0]).toEqual(results[1]);
    expect(results[0]).toMatchObject({
      totals: { calls: 1, warnings: 1 },
      commands: { rows: [{ runs: 1, p50Ms: 250 }] },
      events: 2,
    });
  });

  test("an event from a wrong clock still shows", async () => {
    const repo = newRepo();
    await send([newSession(repo, 0).run("ls"), newSession(repo, Date.UTC(2999, 0)).run("ls")]);
    expect((await list("/events", repo)).total).toBe(2);
  });

  test("an event counts once, even where its two reports name months that are far apart", async () => {
    const { run } = newSession(newRepo());
    const longAgo = Date.parse("2025-02-10T00:00:00Z");
    const reports = [
      [{ at: longAgo, isImported: true }, {}],
      [{}, { at: longAgo, isImported: true }],
      [{ at: longAgo }, { at: 0 }],
      [{ at: 0 }, { at: longAgo }],
      [{ at: Date.parse("2025-02-28T23:59:59Z") }, { at: Date.parse("2025-03-01T00:00:01Z") }],
    ];
    for (const [first, second] of reports) {
      const event = run("ls");
      expect(await server.post("/events", { events: [{ ...event, ...first }] })).toMatchObject({ stored: 1 });
      expect(await server.post("/events", { events: [{ ...event, ...second }] })).toMatchObject({
        stored: 0,
        duplicate: 1,
      });
      expect(
        await server.inspect((query) => query(`SELECT FROM events WHERE id = '${event.id}'`)),
      ).toHaveLength(1);
    }
  });

  test("redacts again, and keeps no field that it does not know", async () => {
    const secret = ["ghp", randomId() + "abcd"].join("_");
    const event = {
      ...newSession(newRepo()).run("curl", "ok", 1, `curl -H "Authorization: Bearer ${secret}" example.com`),
      prompt: "plain-marker",
    };
    await send([event]);
    const stored = JSON.stringify(await server.get(`/events/${event.id}`));
    expect(stored).toContain("example.com");
    expect(stored).not.toMatch(new RegExp(`${secret}|plain-marker`));
  });

  test("reads gzip, and refuses what is malformed or past the limits", async () => {
    const gzip = { "content-encoding": "gzip" };
    expect(
      await (
        await postRaw(gzipSync(JSON.stringify({ events: [newSession(newRepo()).run("ls")] })), gzip)
      ).json(),
    ).toMatchObject({ stored: 1 });
    expect(await (await postRaw('{"events":[]}')).json()).toMatchObject({ stored: 0 });
    expect((await postRaw(gzipSync(" ".repeat(64 * 1024 * 1024)), gzip)).status).toBe(413);
    expect((await postRaw("plain", gzip)).status).toBe(400);
    expect((await postRaw('{"events":[')).status).toBe(400);
    expect((await postRaw(JSON.stringify({ events: Array(5001).fill(0) }))).status).toBe(400);
    const postNested = (depth: number) => postRaw(`{"events":[${"[".repeat(depth)}${"]".repeat(depth)}]}`);
    expect(await (await postNested(60)).json()).toMatchObject({ rejected: 1 });
    expect((await postNested(50_000)).status).toBe(400);
  });
});
