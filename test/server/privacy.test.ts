import { afterAll, beforeAll, expect, test } from "vitest";
import { newRepo, newSession, randomId } from "../support/events";
import { addPerson, describeOnEachDatabase, type Server, startServer } from "../support/server";

const DAY_MS = 86_400_000;
const monthsAgo = (months: number, day: number) => {
  const now = new Date();
  return Date.UTC(now.getUTCFullYear(), now.getUTCMonth() - months, day);
};

/** A session that leaves `word` in every table that is made from events. */
function workWith(word: string, repo: object, startMs?: number) {
  const session = newSession(repo, startMs, { branch: `fix-${word}`, folder: word });
  const [target, path] = [`./deploy ${word}`, `src/${word}.ts`];
  const call = {
    id: randomId(),
    tool: "Bash",
    target,
    facts: { commands: [["deploy", word]], reads: [path] },
    runs: [{ family: `deploy ${word}` }],
  };
  return [
    session.event({ kind: "session-start", problems: [`Cannot read ${word}.`] }),
    session.event({ kind: "call", call }),
    session.ended(call, { status: "refused", refusedBy: "person" }),
    session.ended({ ...call, id: randomId() }, { status: "failed", excerpt: `error: ${word} is wrong` }),
    session.check("passed"),
    session.edit(path),
    session.check("failed", { names: [path] }),
  ];
}

describeOnEachDatabase("privacy", (database) => {
  let server: Server;
  beforeAll(async () => void (server = await startServer(database)));
  afterAll(() => server.dispose());

  const send = (events: unknown[], token?: string) => server.post("/events", { events }, token);
  const list = async (path: string, repo: { key: string }, query = "days=400") => {
    const { id } = (await server.get("/repos")).rows.find(({ key }: any) => key === repo.key);
    return server.get(`${path}?repo=${id}&${query}`);
  };
  const sum = (rows: any[], field: string) => rows.reduce((total, row) => total + row[field], 0);
  const findStored = async (pattern: RegExp) =>
    (JSON.parse(await server.dump()) as { t: string }[][]).flat().filter(({ t }) => pattern.test(t));
  const listActions = async () => (await server.get("/audit")).rows.map(({ action }: any) => action);

  test("applies the published policy's patterns again, in that repository alone", async () => {
    const [repo, other] = [newRepo(), newRepo()];
    const upload = (pattern: string) =>
      server.post("/policies", { repo, policy: { format: 1, rules: [], redact: [pattern] } });
    await upload("acme_\\d{8}");
    await upload("[a-z ]{6}");
    await send([repo, other].map((each) => newSession(each).run("deploy", "ok", 1, "deploy acme_12345678")));
    expect((await list("/events", repo)).rows[0].target).toBe("deploy [redacted]");
    expect((await list("/events", other)).rows[0].target).toBe("deploy acme_12345678");
  });

  test("a person exports all of their own data, and nobody else's", async () => {
    const [ann, repo] = [await addPerson(server, "member"), newRepo()];
    const own = Array.from({ length: 30 }, () => workWith("annsword", repo)).flat();
    await send(own, ann.machineToken);
    await send(workWith("othersword", repo));
    const response = await fetch(`${server.url}/api/v1/me/data`, { headers: { cookie: ann.cookie } });
    const text = await response.text();
    const lines = text
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    expect(lines[0]).toMatchObject({ type: "account", email: ann.email });
    expect(new Set(lines.filter(({ type }) => type === "event").map(({ id }) => id))).toEqual(
      new Set(own.map(({ id }) => id)),
    );
    expect(lines.find(({ id }) => id === own[3]!.id)).toMatchObject(own[3]!);
    expect(lines.at(-1)).toEqual({ type: "end", events: own.length });
    expect(text).not.toMatch(/othersword|scrypt|hookline_/);
    expect(await listActions()).toContain("export.own-data");
  });

  test("a person's deleted data leaves every table, and no resend or import brings it back", async () => {
    const [ann, repo] = [await addPerson(server, "member"), newRepo()];
    await send(workWith("keptword", repo));
    const readViews = () =>
      Promise.all(
        ["/events", "/commands", "/files", "/blocked", "/sessions"].map((path) => list(path, repo)),
      );
    const before = await readViews();
    const own = [
      ...workWith("goneword", repo, Date.now() - 40 * DAY_MS),
      ...workWith("goneword", repo, Date.now() + 600_000),
    ];
    await send(own, ann.machineToken);

    const erase = (confirm: string, token = ann.token) =>
      server.request("DELETE", "/me/data", { confirm }, token);
    expect((await erase("yes")).status).toBe(400);
    expect((await erase(ann.email, ann.machineToken)).status).toBe(403);
    expect((await erase(ann.email)).body).toEqual({ events: own.length });
    const imported = workWith("goneword", repo).map((event) => ({ ...event, isImported: true }));
    expect(await send([...own, ...imported], ann.machineToken)).toMatchObject({ stored: 0, rejected: 0 });

    expect(await readViews()).toEqual(before);
    expect(await findStored(/goneword/)).toEqual([]);
    expect(await listActions()).toContain("deletion.personal-data");
    expect((await send([newSession(repo, Date.now()).run("ls")], ann.machineToken)).stored).toBe(1);
  });

  test("an admin deletes a former member's data, and no current member's", async () => {
    const ann = await addPerson(server, "member");
    await send(workWith("leaverword", newRepo()), ann.machineToken);
    const erase = () => server.request("DELETE", `/people/${ann.id}/data`, { confirm: ann.email });
    expect((await erase()).status).toBe(403);
    await server.request("DELETE", `/people/${ann.id}`);
    expect((await erase()).body).toEqual({ events: 7 });
  });

  test.each(["plum-orchard", 'p%_"um\\é😀'])(
    "scrubs %s from every table, and from what arrives later",
    async (secret) => {
      const [ann, repo] = [await addPerson(server, "member"), newRepo()];
      await server.post("/policies", { repo, policy: { format: 1, rules: [] } });
      const events = [
        ...workWith(secret, repo).map((event) => ({ ...event, model: secret })),
        ...workWith("harmless", repo, Date.now() - 2 * DAY_MS),
      ];
      await send(events, ann.machineToken);
      const { id: repoId } = (await server.get("/repos")).rows.find(({ key }: any) => key === repo.key);
      await server.post(
        "/changes",
        {
          repos: [{ id: repoId, baseVersion: 1 }],
          change: { kind: "stage", id: "git-force-push", stage: "warn" },
          reason: `Saw ${secret}`,
        },
        ann.token,
      );
      expect((await server.get(`/repos/${repoId}/proposals`)).rows).toHaveLength(1);

      expect((await server.request("POST", "/privacy/scrubs", { text: secret }, ann.token)).status).toBe(403);
      expect(await server.post("/privacy/scrubs/preview", { text: secret })).toEqual({
        events: 7,
        remainsIn: [],
      });
      expect(await server.post("/privacy/scrubs", { text: ` ${secret}\n` })).toEqual({
        events: 7,
        remainsIn: [],
      });
      expect(
        (await send([...events, ...workWith(secret, repo, Date.now() - DAY_MS)], ann.machineToken)).stored,
      ).toBe(7);

      const commands = (await list("/commands", repo)).rows.map(
        ({ command, runs }: any) => `${command}: ${runs}`,
      );
      expect(commands.sort()).toEqual(["deploy [redacted]: 2", "deploy harmless: 1", "npm test: 6"]);
      expect((await list("/files", repo)).rows[0]).toMatchObject({
        path: "src/[redacted].ts",
        edits: 2,
        breaks: 2,
      });
      expect(await listActions()).toContain("deletion.string-scrubbed");
      expect(await findStored(/plum-orchard|é😀/)).toEqual([]);
      expect(server.output()).not.toMatch(/plum-orchard|é😀/);
    },
  );

  test("a batch that races a scrub keeps no copy", async () => {
    const repo = newRepo();
    const batches = Array.from({ length: 12 }, () => workWith("racing-secret", repo));
    const deliver = async (events: unknown[]) => {
      while ((await server.request("POST", "/events", { events })).status === 503);
    };
    await Promise.all(
      batches.map(deliver).toSpliced(6, 0, server.post("/privacy/scrubs", { text: "racing-secret" })),
    );
    const { rows, total } = await list("/events", repo, "limit=1000");
    expect(total).toBe(12 * 7);
    expect(JSON.stringify(rows)).not.toContain("racing-secret");
  });

  test("a scrub says where the string has to stay, and refuses what is not worth hiding", async () => {
    const policy = { format: 1, rules: [{ id: "a", stage: "log", command: "deploy committed-secret" }] };
    await server.post("/policies", { repo: newRepo("depot"), policy });
    expect((await server.post("/privacy/scrubs", { text: "committed-secret" })).remainsIn).toEqual([
      "the policy history of depot",
    ]);
    for (const text of ["short", "redacted", "x".repeat(1001), 1234567])
      expect((await server.request("POST", "/privacy/scrubs", { text })).status).toBe(400);
  });

  test("retention deletes nothing until it is set, then whole months, and keeps their totals", async () => {
    const repo = newRepo();
    const [oldest, old, kept] = [7, 4, 3].map((months) =>
      workWith(`month${months}word`, repo, monthsAgo(months, 1)),
    );
    await send([...oldest!, ...old!, ...kept!]);
    const countAll = async () => [
      (await list("/events", repo)).rows.length,
      sum((await list("/commands", repo)).rows, "runs"),
    ];
    expect(await server.get("/privacy/retention")).toEqual({ months: null, totalsOnlyBefore: null });
    expect(await countAll()).toEqual([21, 9]);
    for (const months of [0, 1.5, "3", undefined])
      expect((await server.request("PATCH", "/privacy/retention", { months })).status).toBe(400);

    // As when a month ends: the limit is there already, and the job finds something to drop.
    await server.inspect((query) => query("INSERT INTO team_settings VALUES ('retention', '6')"));
    await server.stop();
    await server.start();
    await expect.poll(countAll, { timeout: 20_000 }).toEqual([14, 9]);

    const totalsOnlyBefore = new Date(monthsAgo(3, 1)).toISOString();
    expect(await server.patch("/privacy/retention", { months: 3 })).toEqual({ months: 3, totalsOnlyBefore });
    expect(await server.patch("/privacy/retention", { months: null })).toEqual({
      months: null,
      totalsOnlyBefore,
    });
    expect(await send([...oldest!, ...old!])).toMatchObject({ stored: 0, rejected: 0 });
    expect(await countAll()).toEqual([7, 9]);
    expect(await listActions()).toEqual(expect.arrayContaining(["deletion.retention", "settings.changed"]));

    await server.post("/privacy/scrubs", { text: "month4word" });
    expect(await findStored(/month4word/)).toEqual([]);
  });
});
