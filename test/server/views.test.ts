import fc from "fast-check";
import { afterAll, beforeAll, expect, test } from "vitest";
import { newRepo, newSession } from "../support/events";
import { ADMIN, addPerson, describeOnEachDatabase, type Server, startServer } from "../support/server";

describeOnEachDatabase("views", (database) => {
  let server: Server;
  beforeAll(async () => void (server = await startServer(database)));
  afterAll(() => server.dispose());

  /** Sends a new repository's events, and returns a reader of its views. */
  async function given(makeEvents: (repo: object) => object[]) {
    const repo = newRepo();
    await server.post("/events", { events: makeEvents(repo) });
    const { id } = (await server.get("/repos")).rows.find(({ key }: any) => key === repo.key);
    return Object.assign((path: string, query = "") => server.get(`${path}?repo=${id}&${query}`), { id });
  }

  test("commands have runs, failures and times, and a blocked call is no run", async () => {
    const view = await given((repo) => {
      const session = newSession(repo);
      return [
        ...Array.from({ length: 100 }, (_, index) =>
          session.run("npm test", index < 25 ? "failed" : "ok", (index + 1) * 100),
        ),
        session.ended(
          { tool: "Bash", runs: [{ family: "npm test" }, { family: "git add" }] },
          { status: "failed", durationMs: 999_999 },
        ),
        session.ended(
          { tool: "Bash", runs: [{ family: "git push" }] },
          { status: "refused", refusedBy: "person" },
        ),
      ];
    });
    const { rows } = await view("/commands");
    expect(rows).toMatchObject([
      { command: "npm test", runs: 101, failures: 25, timedRuns: 100, totalMs: 505_000 },
      { command: "git add", runs: 1, failures: 0, timedRuns: 0, p50Ms: null, totalMs: null },
    ]);
    expect(Math.abs(rows[0].p50Ms / 5000 - 1)).toBeLessThan(0.25);
    expect(Math.abs(rows[0].p95Ms / 9500 - 1)).toBeLessThan(0.25);
    expect(await view("/commands", "sort=command&limit=1")).toMatchObject({
      total: 2,
      rows: [{ command: "git add" }],
    });
    expect((await view("/commands", "q=%25")).total).toBe(0);
  });

  test("blocked attempts are one row for a rule, whoever enforced it", async () => {
    const view = await given((repo) => {
      const { ended } = newSession(repo);
      const push = { tool: "Bash", target: "git push -f", runs: [{ family: "git push" }] };
      return [
        ended(push, { status: "refused", refusedBy: "rule", rule: "git-force-push" }),
        ended(push, { status: "refused", refusedBy: "native", rule: "git-force-push" }),
        ended(push, { status: "refused", refusedBy: "hook" }),
        ended({ tool: "Read", target: "a:b.txt" }, { status: "refused", refusedBy: "native" }),
      ];
    });
    expect((await view("/blocked", "by=command")).rows[0]).toMatchObject({
      subject: "git push",
      attempts: 3,
    });
    expect((await view("/blocked")).rows).toMatchObject([
      {
        rule: "git-force-push",
        kind: "rule",
        subject: "git-force-push",
        attempts: 2,
        refusedBy: { native: 1, rule: 1 },
      },
      { rule: null, kind: "read", subject: "a:b.txt", attempts: 1, refusedBy: { native: 1 } },
      { rule: null, kind: "command", subject: "git push", attempts: 1, refusedBy: { hook: 1 } },
    ]);
    expect(await view("/events", "measure=refusals&key=rule:git-force-push&part=native")).toMatchObject({
      total: 1,
      rows: [{ refusedBy: "native" }],
    });
  });

  test("tools and MCP servers have the same figures, with people and the period before", async () => {
    const repo = newRepo();
    const use = (tool: string, status: string, daysAgo = 0) =>
      newSession(repo, Date.now() - 3600_000 - daysAgo * 86_400_000).ended(
        { tool },
        { status, durationMs: 10 },
      );
    await server.post("/events", {
      events: [use("mcp__git_hub__a", "ok"), use("mcp__git_hub__a", "ok", 40), use("Read", "ok", 20)],
    });
    await server.post(
      "/events",
      { events: [use("mcp__git_hub__b", "failed", 9)] },
      (await addPerson(server, "member")).token,
    );
    const { id } = (await server.get("/repos")).rows.find(({ key }: any) => key === repo.key);
    expect((await server.get(`/servers?repo=${id}`)).rows).toMatchObject([
      { server: "git_hub", runs: 2, failures: 1, people: 2, previousRuns: 1, totalMs: 20 },
    ]);
    expect((await server.get(`/tools?repo=${id}`)).rows.map(({ people }: any) => people)).toEqual([1, 1, 1]);
    expect((await server.get(`/events?repo=${id}&measure=uses&server=git_hub`)).total).toBe(2);
  });

  test("a family opens its variants and its common errors", async () => {
    const view = await given((repo) => {
      const { run, ended } = newSession(repo);
      const failure = (excerpt: string) =>
        ended(
          { tool: "Bash", target: "make a", runs: [{ family: "make", result: "failed" }] },
          { status: "failed", excerpt },
        );
      return [
        run("make", "ok", 1, "make b"),
        failure("a.c:1: error\nmore"),
        failure("a.c:22: error"),
        failure("No rule"),
      ];
    });
    expect(await view("/family", "command=make")).toMatchObject({
      variants: [
        { line: "make a", runs: 3, failures: 3 },
        { line: "make b", runs: 1, failures: 0 },
      ],
      errors: [
        { error: "a.c:22: error", failures: 2 },
        { error: "No rule", failures: 1 },
      ],
    });
  });

  test("folders add up their files, and facets their events", async () => {
    const view = await given((repo) => {
      const [main, fix] = [newSession(repo), newSession(repo, undefined, { branch: "fix", folder: "src" })];
      return [
        main.edit("src/lib/deep/a.ts"),
        main.edit("src/lib/b.ts"),
        main.edit("src/c.ts"),
        fix.edit("README.md"),
      ];
    });
    const edits = async (query: string) =>
      (await view("/folders", query)).rows.map((row: any) => `${row.path} ${row.edits}`);
    expect(await edits("")).toEqual(["src/lib/ 2", "README.md 1", "src/ 1"]);
    expect(await edits("under=src/lib/")).toEqual(["src/lib/b.ts 1", "src/lib/deep/ 1"]);
    expect((await view("/facets", "facet=branch&branch=fix")).rows).toEqual([
      { value: "main", events: 3 },
      { value: "fix", events: 1 },
    ]);
    expect((await view("/files", "folder=.")).total).toBe(3);
  });

  test("days are the viewer's, and a clock change repeats none", async () => {
    const view = await given((repo) => [
      newSession(repo, Date.parse("2026-01-25T04:08:00Z")).event({ kind: "call", call: { tool: "Read" } }),
    ]);
    const zone = "tz=America/Los_Angeles";
    expect((await view("/events", `from=2026-01-24&to=2026-01-24&${zone}`)).rows).toHaveLength(1);
    expect((await view("/events", `from=2026-01-25&to=2026-01-25&${zone}`)).total).toBe(0);
    const { series } = await view("/overview", `from=2026-01-20&to=2026-03-15&${zone}`);
    const days = series.map(({ from }: any) =>
      new Date(from).toLocaleDateString("sv", { timeZone: "America/Los_Angeles" }),
    );
    expect(new Set(days).size).toBe(55);
    expect(days).toHaveLength(55);
    expect(days[series.findIndex(({ calls }: any) => calls === 1)]).toBe("2026-01-24");
    expect((await view("/overview", `from=2026-11-01&to=2026-11-01&${zone}`)).series).toHaveLength(25);
  });

  test("a CSV file holds a formula as text", async () => {
    const view = await given((repo) => [newSession(repo).run("=cmd", "ok", 5, '=HYPERLINK("x"),\n<script>')]);
    const response = await fetch(`${server.url}/api/v1/events?repo=${view.id}&format=csv`, {
      headers: { authorization: `Bearer ${ADMIN.token}` },
    });
    expect(await response.text()).toContain(`"'=HYPERLINK(""x""),\n<script>"`);
  });

  test("a long CSV file has each event once", async () => {
    const view = await given((repo) => Array.from({ length: 4500 }, () => newSession(repo).run("ls")));
    const response = await fetch(`${server.url}/api/v1/events?repo=${view.id}&format=csv`, {
      headers: { authorization: `Bearer ${ADMIN.token}` },
    });
    const lines = (await response.text()).trim().split("\n");
    expect([lines.length, new Set(lines).size]).toEqual([4501, 4501]);
  });

  test("a steady rate is no change, however little of today has passed", async () => {
    const halfHourAgo = Date.now() - 1800_000;
    const view = await given((repo) =>
      Array.from({ length: 60 }, (_, hours) =>
        newSession(repo, halfHourAgo - hours * 3600_000).event({ kind: "call", call: { tool: "Read" } }),
      ),
    );
    const { totals, previous } = await view("/overview", "days=1");
    expect(previous.calls).toBe(totals.calls);
  });

  test("two repositories of one name stay apart, and can be told apart", async () => {
    const ids = [
      (await given((repo) => [newSession(repo).run("ls")])).id,
      (await given((repo) => [newSession(repo).run("ls")])).id,
    ];
    const labels = (await server.get("/repos")).rows
      .filter(({ id }: any) => ids.includes(id))
      .map(({ label }: any) => label);
    expect(new Set(labels).size).toBe(2);
  });

  test.for([
    "from=yesterday",
    "from=2026-02-30",
    "from=2026-02-02&to=2026-01-01",
    "tz=Mars/Olympus",
    "tz=Nowhere%2B05",
    "repo=shop",
    "repo=99999999999",
    "limit=0",
    "sort=1;select",
    "q=%00",
  ])("refuses the filter %s", async (query) => {
    expect(await server.request("GET", `/commands?${query}`)).toEqual({
      status: 400,
      body: { error: expect.any(String) },
    });
  });

  test("under any filter, tiles, charts and lists equal a count of the events", async () => {
    const person = await addPerson(server, "member");
    const start = Date.parse("2025-03-27T00:00:00Z");
    const moment = fc.noBias(fc.integer({ min: start, max: start + 24 * 86_400_000 }));
    const repos = [newRepo("a"), newRepo("b")];
    const facts = fc.sample(
      fc.record({
        at: moment,
        repo: fc.nat(1),
        isMember: fc.boolean(),
        branch: fc.constantFrom("main", "fix"),
        folder: fc.constantFrom("web", "api"),
        family: fc.constantFrom("ls", "npm test"),
        status: fc.constantFrom("ok", "failed"),
      }),
      { numRuns: 600, seed: 7 },
    );
    async function send(some: typeof facts) {
      for (const isMember of [false, true]) {
        const events = some
          .filter((fact) => fact.isMember === isMember)
          .map(({ at, repo, branch, folder, family, status }) => ({
            ...newSession(repos[repo]!).run(family, status),
            at,
            branch,
            folder,
          }));
        await server.post("/events", { events }, isMember ? person.token : undefined);
      }
    }
    await send(facts.slice(0, 300));
    // Enough, outside the range, that this person, branch and folder get rollups. The others are counted afresh.
    for (let batch = 0; batch < 4; batch++) {
      const { event } = newSession(repos[0]!, start - 9 * 86_400_000, { branch: "fix", folder: "web" });
      const events = Array.from({ length: 5000 }, () => event({ kind: "stop" }));
      await server.post("/events", { events }, person.token);
    }
    await send(facts.slice(300, 450));
    // As if one repository had grown until that branch and folder get rollups together, and within it.
    await server.inspect((query) =>
      query(`UPDATE scopes SET events = events + 300000 FROM repos
        WHERE repos.id = repo_id AND key = '${repos[1]!.key}' AND branch = 'fix' AND folder = 'web'`),
    );
    const { event } = newSession(repos[1]!, start - 9 * 86_400_000, { branch: "fix", folder: "web" });
    await server.post(
      "/events",
      { events: Array.from({ length: 1024 }, () => event({ kind: "stop" })) },
      person.token,
    );
    await send(facts.slice(450));
    const repoId = (await server.get("/repos")).rows.find(({ key }: any) => key === repos[1]!.key).id;

    const filters = fc.record({
      a: moment,
      b: fc.oneof(moment, moment, fc.constant(Date.now() + 86_400_000)),
      byRepo: fc.boolean(),
      byPerson: fc.boolean(),
      branch: fc.constantFrom("", "", "fix", "main"),
      folder: fc.constantFrom("", "", "", "web", "api"),
      tz: fc.constantFrom("UTC", "Europe/Berlin", "Asia/Kathmandu"),
    });
    const property = fc.asyncProperty(filters, async ({ a, b, byRepo, byPerson, branch, folder, tz }) => {
      const [from, to] = [Math.min(a, b), Math.max(a, b) + 1];
      // Other tests' events are recent, and in repositories of their own.
      fc.pre(byRepo || byPerson || to < Date.now());
      const query = `tz=${tz}&from=${new Date(from).toISOString()}&to=${new Date(to).toISOString()}${byRepo ? `&repo=${repoId}` : ""}${byPerson ? `&person=${person.id}` : ""}&branch=${branch}&folder=${folder}&limit=1000`;
      const expected = facts.filter(
        (fact) =>
          fact.at >= from &&
          fact.at < to &&
          (!byRepo || fact.repo === 1) &&
          (!byPerson || fact.isMember) &&
          (!branch || fact.branch === branch) &&
          (!folder || fact.folder === folder),
      );
      const failures = expected.filter(({ status }) => status === "failed").length;
      const runs = expected.filter(({ family }) => family === "ls").length;
      const overview = await server.get(`/overview?${query}`);
      const failed = await server.get(`/events?${query}&measure=failures`);
      expect([
        overview.totals.failures,
        overview.series.reduce((sum: number, bar: any) => sum + bar.failures, 0),
        failed.total,
        failed.rows.length,
      ]).toEqual(Array(4).fill(failures));
      const row = (await server.get(`/commands?${query}`)).rows.find(({ command }: any) => command === "ls");
      expect(row?.people ?? 0).toBe(
        new Set(expected.filter(({ family }) => family === "ls").map(({ isMember }) => isMember)).size,
      );
      expect([
        row?.runs ?? 0,
        (await server.get(`/events?${query}&measure=runs&key=ls`)).rows.length,
      ]).toEqual([runs, runs]);
    });
    await fc.assert(property, { numRuns: 60, seed: 11 });
    expect(
      await server.inspect((query) => query(`SELECT FROM segments WHERE repo_id = ${repoId}`)),
    ).toHaveLength(4);
  });

  test("among very many broken files, the first page is that of the whole list", async () => {
    const view = await given((repo) =>
      [1, 3, 9, 10, 20, 29.9, 31].flatMap((daysAgo, index) => {
        const { edit, check } = newSession(repo, Date.now() - daysAgo * 86_400_000);
        const paths = ["a.ts", "b.ts", "c.ts", "d.ts"].slice(0, 4 - (index % 3));
        return [
          ...paths.flatMap((path) => [check("passed"), edit(path), check("failed"), edit(path)]),
          edit("b.ts"),
          edit("e.ts"),
        ];
      }),
    );
    await server.inspect((query) =>
      query(`INSERT INTO episodes (session_id, ordinal, scope_id, repo_id, path, family, check_id, failures, broke_at)
        SELECT session_id, 100 + n, scope_id, repo_id, 'once-' || n, family, check_id, 1, broke_at
        FROM (SELECT * FROM episodes WHERE repo_id = ${view.id} ORDER BY broke_at DESC LIMIT 1) latest, generate_series(1, 10000) n`),
    );
    const whole = await view("/files", "tz=Asia/Kolkata&limit=1000");
    expect(whole).toMatchObject({ total: 10_005 });
    expect(whole.rows.slice(0, 2).map(({ path }: any) => path)).toEqual(["b.ts", "a.ts"]);
    expect(await view("/files", "tz=Asia/Kolkata&limit=3&offset=1")).toEqual({
      rows: whole.rows.slice(1, 4),
      total: 10_004,
      isTotalCut: true,
    });
    await server.inspect((query) => query("DELETE FROM episodes WHERE path LIKE 'once-%'"));
  });

  test("a search finds exactly the events that hold its text", async () => {
    const letters = fc.constantFrom(...Array.from("abAB/_% .é한ς"));
    const lines = fc.sample(fc.string({ unit: letters, minLength: 1, maxLength: 30 }), {
      numRuns: 150,
      seed: 3,
    });
    const view = await given((repo) => lines.map((line) => newSession(repo).run("x", "ok", 1, line)));
    const piece = fc.tuple(fc.constantFrom(...lines), fc.nat(10), fc.integer({ min: 1, max: 12 }));
    const property = fc.asyncProperty(piece, async ([line, start, length]) => {
      const text = line.slice(start, start + length).replaceAll("a", "A");
      fc.pre(text.trim() === text && text !== "");
      const { rows, total } = await view("/events", `q=${encodeURIComponent(text)}&limit=1000`);
      const expected = lines.filter((each) => `${each} Bash`.toLowerCase().includes(text.toLowerCase()));
      expect(rows.map(({ target }: any) => target).sort()).toEqual(expected.sort());
      expect(total).toBe(expected.length);
    });
    await fc.assert(property, { numRuns: 40, seed: 5 });
  });

  test("a search stops counting at 10,000, says so, and still pages to its end", async () => {
    const repo = newRepo();
    const { event } = newSession(repo, Date.now() - 86_400_000);
    for (const length of [5000, 5000, 30])
      await server.post("/events", {
        events: Array.from({ length }, () => event({ kind: "other", detail: "Plentiful" })),
      });
    expect(await server.get("/events?q=plentiful")).toMatchObject({ total: 10_001, isTotalCut: true });
    const last = await server.get("/events?q=plentiful&offset=10000");
    expect([last.rows.length, last.total, last.isTotalCut]).toEqual([30, 10_030, undefined]);
  });
});
