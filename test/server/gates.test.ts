import { afterAll, beforeAll, expect, test } from "vitest";
import { hashPolicy } from "@/core/policy";
import { newSession } from "../support/events";
import { connectRepo } from "../support/recorded-session";
import { ADMIN, addPerson, describeOnOneDatabase, type Server, startServer } from "../support/server";

const FORMAT = { id: "format", on: "edit", files: "**/*.ts", run: 'prettier --write "$FILE"' } as const;
const TESTS = { id: "tests", on: "stop", run: "npm test", stage: "log" } as const;
const LINT = { id: "lint", on: "commit", run: "npm run lint", stage: "log" } as const;

function gateSession(repo: object, startMs?: number) {
  const session = newSession(repo, startMs);
  const gate = (detail: string, result: string, durationMs = 100, more = {}) =>
    session.event({
      kind: "gate",
      detail,
      gate: { on: "stop", stage: "block", result, durationMs, ...more },
    });
  return { ...session, gate };
}

describeOnOneDatabase("gates", (database) => {
  let server: Server;
  beforeAll(async () => void (server = await startServer(database)));
  afterAll(() => server.dispose());

  test("each figure is right, for each repository, and opens that many events", async () => {
    const { id, repo } = await connectRepo(server, { gates: [FORMAT, TESTS, LINT] });
    const other = await connectRepo(server, { gates: [TESTS] });
    const { gate, run } = gateSession(repo, Date.now() - 3 * 86_400_000);
    const events = [
      ...[3000, 3000, 3000].map((ms) => gate("format", "passed", ms)),
      ...[3000, 3000, 3000, 3000].map((ms) => gate("tests", "passed", ms)),
      gate("tests", "failed", 3000),
      gate("tests", "failed", 3000, { gaveUp: true }),
      gate("tests", "timeout", 300_000),
      gate("tests", "missing", 5),
      gate("=in git", "passed", 7),
      run("npm test"),
      gateSession(other.repo).gate("tests", "failed"),
    ];
    for (const _resend of [1, 2]) await server.post("/events", { events });

    const { rows, totals } = await server.get(`/gates?repo=${id}`);
    expect(rows).toMatchObject([
      {
        gate: "tests",
        stage: "log",
        runs: 8,
        failures: 2,
        failureRate: 0.25,
        timeouts: 1,
        missing: 1,
        gaveUp: 1,
      },
      { gate: "format", on: "edit", stage: "warn", runs: 3, failures: 0, totalMs: 9000, isSlow: true },
      { gate: "=in git", on: null, stage: null, runs: 1, definition: null },
      { gate: "lint", runs: 0, failureRate: null, totalMs: null, isSlow: false, definition: LINT },
    ]);
    expect(rows[0]).toMatchObject({
      p50Ms: 3000,
      p95Ms: 300_000,
      totalMs: 318_005,
      people: 1,
      isSlow: false,
    });
    expect(totals).toEqual({ runs: 12, failures: 2, timeouts: 1, missing: 1, totalMs: 327_012, isSlow: 1 });
    for (const [query, count] of [
      ["gate-runs", 12],
      ["gate-runs&key=tests", 8],
      ["failed-gates&key=tests", 2],
      ["failed-gates&key=tests&part=gave-up", 1],
      ["gate-faults&key=tests", 2],
      ["gate-faults&key=tests&part=missing", 1],
      ["failures", 0],
    ] as const) {
      const list = await server.get(`/events?repo=${id}&measure=${query}`);
      expect([list.total, list.rows.length], query).toEqual([count, count]);
    }
    expect((await server.get(`/commands?repo=${id}`)).rows).toMatchObject([{ command: "npm test", runs: 1 }]);

    const runsOf = async (query: string) =>
      (await server.get(`/gates?${query}`)).rows.map((row: any) => row.runs);
    expect(await runsOf("q=tests&sort=runs")).toEqual([1, 8]);
    expect(await runsOf(`repo=${id}&branch=other`)).toEqual([0, 0, 0]);
    expect(await runsOf(`repo=${id}&branch=main&limit=1&offset=1`)).toEqual([3]);
    // A range that starts within a day is read from the events themselves.
    expect(await runsOf(`repo=${id}&q=tests&from=${new Date(events[7]!.at).toISOString()}`)).toEqual([4]);
    const csv = await fetch(`${server.url}/api/v1/gates?repo=${id}&format=csv`, {
      headers: { authorization: `Bearer ${ADMIN.token}` },
    });
    expect(await csv.text()).toMatch(
      /gate,repo,on,stage,runs.*\r?\ntests,shop,stop,log,8,2,0.25[^]*'=in git/,
    );
  });

  test("a failed check breaks a file, in any order of arrival, and a timeout does not", async () => {
    const { id, repo } = await connectRepo(server);
    const { gate, edit } = gateSession(repo);
    const check = (result: string, more = {}) =>
      gate("tests", result, 100, {
        runs: [{ family: "npm test", result, check: { kind: "test", folder: "", selection: [] } }],
        ...more,
      });
    const events = [
      edit("src/slow.ts"),
      gate("tests", "timeout"),
      edit("src/cart.ts"),
      check("failed", { namedPaths: ["src/cart.ts"], excerpt: "src/cart.ts:3: no total" }),
      edit("src/cart.ts"),
      check("passed"),
    ];
    for (const event of events.toReversed()) await server.post("/events", { events: [event] });
    expect((await server.get(`/episodes?repo=${id}`)).rows).toMatchObject([
      {
        path: "src/cart.ts",
        family: "npm test",
        excerpt: "src/cart.ts:3: no total",
        fixId: expect.any(String),
      },
    ]);
    const { timeline } = await server.get(`/sessions/${events[0]!.session}`);
    expect(timeline[0].steps.flatMap(({ event }: any) => event.extra.gate?.result ?? [])).toEqual([
      "timeout",
      "failed",
      "passed",
    ]);
  });

  async function rollout(gates: any[]) {
    const { id, repo } = await connectRepo(server, { gates });
    return {
      id,
      repo,
      change: (change: object, baseVersion?: number, token?: string) =>
        server.request("POST", "/changes", { repos: [{ id, baseVersion }], change, reason: "Why" }, token),
      published: async () => (await server.get(`/policies?repo=${repo.key}`)).policy,
      versions: async () => (await server.get(`/repos/${id}/versions`)).rows,
    };
  }

  test("a gate is added, promoted, edited, removed and rolled back as versions", async () => {
    const { id, change, published, versions } = await rollout([FORMAT]);
    await change({ kind: "add-gate", gate: TESTS });
    await change({ kind: "stage-gate", id: "tests", stage: "block" });
    await change({ kind: "replace-gate", from: TESTS, gate: { ...TESTS, timeout: 60 } });
    await change({ kind: "replace-gate", from: FORMAT, gate: { ...FORMAT, stage: "warn" } });
    await change({ kind: "switch", option: "summary", isOn: true });
    const gates = [FORMAT, { ...TESTS, stage: "block", timeout: 60 }];
    expect(await published()).toMatchObject({ version: 5, gates, summary: true });
    await change({ kind: "remove-gate", id: "format" });
    const rows = await versions();
    expect(rows.map(({ summary }: any) => summary)).toEqual([
      "Removed gate format",
      "Turned on summary at the end of a turn",
      "Edited gate tests",
      "Gate tests: log → block",
      "Added gate tests at log",
      "First policy",
    ]);
    await server.post(`/repos/${id}/versions`, { hash: rows[1].hash, reason: "Needed after all" });
    expect((await published()).gates).toEqual(gates);
  });

  test("a gate is ready by its own runs at its stage, and the history says what a promotion rested on", async () => {
    const flaky = { ...LINT, id: "flaky" };
    const brief = { id: "brief", on: "session-start", brief: true };
    const { id, repo, change, versions } = await rollout([TESTS, LINT, flaky, brief]);
    const member = await addPerson(server, "member", "Sample Ibis");
    for (const token of [undefined, member.token]) {
      const { gate } = gateSession(repo);
      const runs = (name: string, results: string[], stage = "log") =>
        results.flatMap((result) => [1, 2].map(() => gate(name, result, 100, { stage })));
      const events = [
        ...runs("tests", ["passed", "passed", "failed"]),
        ...runs("tests", ["timeout"], "block"),
        ...runs("lint", ["passed", "failed", "failed"]),
        ...runs("flaky", ["passed", "passed", "missing"]),
      ];
      await server.post("/events", { events }, token);
    }
    const unmet = async () =>
      (await server.get(`/repos/${id}/gates`)).rows.map(({ evidence }: any) =>
        evidence?.readiness.reasons.flatMap(({ fact, isMet }: any) => (isMet ? [] : fact)),
      );
    expect((await unmet())[0]).toEqual(["0 days at log"]);
    await server.inspect(async (query) => {
      await query("SET session_replication_role = replica");
      await query(
        `UPDATE policy_versions SET created_at = now() - interval '8 days 2 hours' WHERE repo_id = ${id}`,
      );
    });
    await change({ kind: "replace-gate", from: TESTS, gate: { ...TESTS, timeout: 60 } });
    expect(await unmet()).toEqual([[], ["4 passed"], ["4 without a verdict"], undefined]);

    await change({ kind: "replace-gate", from: flaky, gate: { ...flaky, run: "make lint" } });
    expect((await unmet())[2]).toEqual(["0 days at log", "0 runs", "0 people"]);
    await change({ kind: "stage-gate", id: "tests", stage: "warn" });
    await change({ kind: "stage-gate", id: "lint", stage: "warn" });
    expect((await versions()).slice(0, 3)).toMatchObject([
      { wasReady: false },
      { wasReady: true, evidence: "8 days at log, 12 runs, 2 people, 8 passed, none without a verdict" },
      { wasReady: null },
    ]);
  });

  test("a clash or a mistake is refused, and changes nothing", async () => {
    const { change, published } = await rollout([TESTS, LINT]);
    await change({ kind: "replace-gate", from: TESTS, gate: { ...TESTS, run: "pnpm test" } });
    for (const [refused, status, baseVersion] of [
      [{ kind: "stage-gate", id: "tests", stage: "block" }, 409, 1],
      [{ kind: "replace-gate", from: TESTS, gate: { ...TESTS, run: "yarn test" } }, 409],
      [{ kind: "add-gate", gate: LINT }, 409],
      [{ kind: "stage-gate", id: "tests", stage: "ask" }, 400],
      [{ kind: "add-gate", gate: { id: "x", on: "edit" } }, 400],
      [{ kind: "add-gate", gate: { ...TESTS, id: "x", cwd: "../elsewhere" } }, 400],
      [{ kind: "remove-gate", id: "gone" }, 404],
    ] as const)
      expect((await change(refused, baseVersion)).status, JSON.stringify(refused)).toBe(status);
    expect((await published()).version).toBe(2);
    expect((await change({ kind: "stage-gate", id: "lint", stage: "warn" }, 1)).status).toBe(200);
  });

  test("a member's gate waits, with its diff, for an admin", async () => {
    const { id, change, published } = await rollout([]);
    await change({ kind: "add-gate", gate: TESTS }, 1, (await addPerson(server, "member")).token);
    expect((await published()).gates ?? []).toEqual([]);
    const [proposal] = (await server.get(`/repos/${id}/proposals`)).rows;
    expect(proposal.diff).toContainEqual({ mark: "+", text: expect.stringContaining('"run": "npm test"') });
    await server.post(`/proposals/${proposal.id}`, {});
    expect((await published()).gates).toEqual([TESTS]);
  });

  test("adopting an edit from git keeps its order and options, and what was published meanwhile", async () => {
    const { id, repo, change, published } = await rollout([TESTS, LINT]);
    await change({ kind: "stage-gate", id: "tests", stage: "block" });
    const policy: any = {
      format: 1,
      rules: [],
      gates: [FORMAT, LINT, { ...TESTS, tries: 2 }],
      suggestions: true,
    };
    await server.post("/policies", { repo, policy });
    await server.post(`/repos/${id}/versions`, { hash: hashPolicy(policy), reason: "Good" });
    expect(await published()).toMatchObject({
      gates: [FORMAT, LINT, { ...TESTS, tries: 2, stage: "block" }],
      suggestions: true,
    });
  });
});
