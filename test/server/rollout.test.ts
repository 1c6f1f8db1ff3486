import { afterAll, beforeAll, expect, test } from "vitest";
import { callFacts, readCall } from "@/core/calls";
import { hashPolicy, presetPolicy, withRule } from "@/core/policy";
import { newRepo, newSession } from "../support/events";
import { addPerson, describeOnEachDatabase, type Server, startServer } from "../support/server";

const DAY_MS = 86_400_000;

describeOnEachDatabase("rollout", (database) => {
  let server: Server, member: Awaited<ReturnType<typeof addPerson>>;
  beforeAll(async () => {
    server = await startServer(database);
    member = await addPerson(server, "member");
  });
  afterAll(() => server.dispose());

  const [A, B] = [
    { id: "a", stage: "warn", command: "a *" },
    { id: "b", stage: "warn", command: "b *" },
  ] as const;
  const policy = withRule(withRule(presetPolicy("observe"), A), B);

  async function connectRepo() {
    const repo = newRepo();
    await server.post("/policies", { repo, policy });
    const { id } = (await server.get("/repos")).rows.find(({ key }: any) => key === repo.key);
    const hit = (session = newSession(repo, Date.now()), fields = {}) =>
      session.event({
        kind: "call",
        policyHash: hashPolicy(policy),
        call: { tool: "Bash", target: "a", matches: [{ rule: "a", stage: "warn" }] },
        ...fields,
      });
    const rule = async (name: string) =>
      (await server.get(`/repos/${id}/rules`)).rows.find((row: any) => row.rule.id === name);
    return { repo, id, hit, rule };
  }

  test("20 warnings with 7 marked wrong show 20 and 35%, each opening its events; a rule with none never matched", async () => {
    const { repo, id, hit, rule } = await connectRepo();
    const session = newSession(repo, Date.now() - 40 * DAY_MS);
    const hits = [hit(session), hit(session), hit(session), ...Array.from({ length: 17 }, () => hit())];
    await server.post("/events", { events: [...hits, hit(undefined, { isImported: true })] });
    for (const { id: event } of [...hits.slice(0, 8), hits[0]!])
      await server.post(`/events/${event}/mark`, { rule: "a", isWrong: true }, member.token);
    await server.post(`/events/${hits[7]!.id}/mark`, { rule: "a", isWrong: false });
    expect(
      (await server.request("POST", `/events/${hits[0]!.id}/mark`, { rule: "b", isWrong: true })).status,
    ).toBe(404);

    expect((await rule("a")).evidence).toMatchObject({
      hits: 20,
      wrong: 7,
      repeated: 2,
      readiness: { isReady: false, summary: "0 days at warn, 20 hits, 1 person, 7 marked wrong" },
    });
    const opened = [];
    for (const part of ["all", "wrong", "repeated", "dropped"])
      opened.push((await server.get(`/events?repo=${id}&key=a&evidence=${part}`)).rows.length);
    expect(opened).toEqual([20, 7, 2, 18]);
    expect(await rule("b")).toMatchObject({ hasEverMatched: false, evidence: { hits: 0 } });
    expect((await rule("a")).hits).toEqual({ warn: 17, imported: 1 });
    expect((await server.get(`/overview?repo=${id}`)).totals.warnings).toBe(17);
  });

  test("new words keep the evidence; a new matcher restarts it, and a machine on the old one adds none", async () => {
    const { id, hit, rule } = await connectRepo();
    const replace = (changes: object) =>
      server.post("/changes", {
        repos: [{ id }],
        change: { kind: "replace", rule: { ...A, ...changes } },
        reason: "r",
      });
    await server.post("/events", { events: [hit(undefined, { at: Date.now() - 1000 })] });
    await replace({ message: "Other words" });
    expect((await rule("a")).evidence.hits).toBe(1);
    await replace({ command: "a --force *" });
    const { hash } = (await server.get(`/repos/${id}/versions`)).rows[0];
    await server.post("/events", { events: [hit(), hit(), hit(undefined, { policyHash: hash })] });
    expect((await rule("a")).evidence.hits).toBe(1);
  });

  test("a promotion records its evidence, and whether that was enough", async () => {
    const { id, hit, rule } = await connectRepo();
    await server.patch(`/repos/${id}/rules/b`, { stage: "block", reason: "In a hurry" });
    for (const token of [undefined, member.token])
      await server.post("/events", { events: Array.from({ length: 6 }, () => hit()) }, token);
    expect((await server.get(`/attention?repo=${id}`)).readyRules).toEqual([]);
    await server.inspect(async (query) => {
      await query("SET session_replication_role = replica");
      await query(
        `UPDATE policy_versions SET created_at = created_at - interval '14 days 2 hours' WHERE repo_id = ${id}`,
      );
    });
    const summary = "14 days at warn, 12 hits, 2 people, none marked wrong";
    expect((await rule("a")).evidence.readiness).toMatchObject({ isReady: true, next: "block", summary });
    expect((await server.get(`/attention?repo=${id}`)).readyRules).toMatchObject([{ rule: "a" }]);
    await server.patch(`/repos/${id}/rules/a`, { stage: "block", reason: "Ready" });
    await server.patch(`/repos/${id}/rules/b`, { stage: "log", reason: "Regretted" });
    expect((await server.get(`/repos/${id}/versions`)).rows).toMatchObject([
      { wasReady: null },
      { wasReady: true, evidence: summary },
      { wasReady: false },
      { wasReady: null },
    ]);
  });

  test("two people who edit one rule at once get a conflict, and other rules are not held up", async () => {
    const { id } = await connectRepo();
    const move = async (rule: string, stage: string) =>
      (await server.request("PATCH", `/repos/${id}/rules/${rule}`, { stage, reason: "r", baseVersion: 1 }))
        .status;
    expect(new Set(await Promise.all([move("a", "block"), move("a", "off")]))).toEqual(new Set([200, 409]));
    expect(await move("b", "block")).toBe(200);
    expect(
      (
        await server.request("POST", `/repos/${id}/versions`, {
          hash: hashPolicy(policy),
          reason: "r",
          baseVersion: 2,
        })
      ).status,
    ).toBe(409);
  });

  test("a member's change waits for an admin, and cannot overwrite a later one", async () => {
    const { id, rule } = await connectRepo();
    const propose = async (stage: string) =>
      (
        await server.post(
          "/changes",
          { repos: [{ id }], change: { kind: "stage", id: "a", stage }, reason: "r" },
          member.token,
        )
      ).rows[0].proposalId;
    const [first, second] = [await propose("block"), await propose("off")];
    expect((await rule("a")).rule.stage).toBe("warn");
    expect((await server.get(`/attention?repo=${id}`)).proposals).toHaveLength(2);
    expect((await server.request("POST", `/proposals/${first}`, {}, member.token)).status).toBe(403);
    expect(await server.post(`/proposals/${first}`, {})).toEqual({ version: 2 });
    expect((await server.request("POST", `/proposals/${second}`, {})).status).toBe(409);
    expect((await server.get(`/repos/${id}/proposals`)).rows).toMatchObject([
      { id: second, diff: [{ mark: "-" }, { mark: "+" }] },
    ]);
    await server.request("DELETE", `/proposals/${second}`, undefined, member.token);
    expect((await server.get(`/repos/${id}/proposals`)).rows).toEqual([]);
  });

  test("a rule goes to several repositories, or to none", async () => {
    const repos = [await connectRepo(), await connectRepo(), await connectRepo()];
    const add = (some: typeof repos) =>
      server.request("POST", "/changes", {
        repos: some.map(({ id }) => ({ id })),
        change: { kind: "add", rule: { id: "c", stage: "log", tool: "WebFetch" } },
        reason: "r",
      });
    expect((await add(repos.slice(1))).body.rows).toMatchObject([{ version: 2 }, { version: 2 }]);
    expect((await add(repos)).status).toBe(409);
    expect(await repos[0]!.rule("c")).toBeUndefined();
  });

  test("an edit in several repositories changes only what was edited, or is refused", async () => {
    const [one, other] = [await connectRepo(), await connectRepo()];
    const theirs = { ...A, stage: "block", except: [{ command: "a x" }] };
    await server.post("/changes", {
      repos: [{ id: other.id }],
      change: { kind: "replace", rule: theirs },
      reason: "r",
    });
    const edit = (changes: object) =>
      server.request("POST", "/changes", {
        repos: [{ id: one.id }, { id: other.id }],
        change: { kind: "replace", from: A, rule: { ...A, ...changes } },
        reason: "r",
      });
    await edit({ message: "Words", except: [{ command: "a y" }] });
    expect((await other.rule("a")).rule).toEqual({
      ...theirs,
      message: "Words",
      except: [{ command: "a x" }, { command: "a y" }],
    });
    expect(await edit({ stage: "log" })).toMatchObject({
      status: 409,
      body: { error: expect.stringContaining('"block"') },
    });
  });

  test.for([
    [
      "git-force-push",
      "git push -f origin a && git push -f origin b",
      ["git push -f origin b", "git push -f origin a"],
    ],
    ["recursive-delete", "ls && sudo rm -rf 'my dir'", [String.raw`rm -rf my\ dir`]],
  ] as const)(
    "the exceptions drafted for %s let the whole call through",
    async ([rule, command, patterns]) => {
      const { hit } = await connectRepo();
      const facts = callFacts(readCall("Bash", { command }, { root: "/r", cwd: "/r", home: "/h" }));
      const event = hit(undefined, { call: { tool: "Bash", target: command, facts } });
      await server.post("/events", { events: [event] });
      expect((await server.get(`/events/${event.id}/exception?rule=${rule}`)).exceptions).toEqual(
        patterns.map((pattern) => ({ command: pattern })),
      );
    },
  );

  test("a machine whose rules are not running needs attention until a session starts well", async () => {
    const { id, repo } = await connectRepo();
    const { event } = newSession(repo);
    const [bad, good] = [
      event({ kind: "session-start", problems: ["No rule is running."] }),
      event({ kind: "session-start" }),
    ];
    await server.post("/events", { events: [bad, event({ kind: "prompt" })] });
    await server.post("/events", { events: [event({ kind: "stop" })] });
    expect((await server.get(`/coverage?by=machine&repo=${id}`)).rows).toMatchObject([
      { status: "faulty", problems: [`${repo.key}: No rule is running.`] },
    ]);
    await server.post("/events", { events: [good] });
    expect((await server.get(`/repos/${id}/adoption`)).rows).toMatchObject([{ problems: null }]);
  });

  test("adoption follows each machine's latest event, however late others arrive", async () => {
    const { id, hit } = await connectRepo();
    await server.patch(`/repos/${id}/rules/a`, { stage: "block", reason: "r" });
    const { hash } = (await server.get(`/repos/${id}/versions`)).rows[0];
    await server.post("/events", { events: [hit(undefined, { policyHash: hash })] });
    await server.post("/events", { events: [hit(undefined, { at: Date.now() - DAY_MS })] });
    await server.post("/events", { events: [hit()] }, member.token);
    await server.post(
      "/events",
      { events: [hit(undefined, { policyHash: "0123456789abcdef" })] },
      member.machineToken,
    );
    expect(
      (await server.get(`/repos/${id}/adoption`)).rows.map(({ version, state }: any) => [version, state]),
    ).toEqual([
      [null, "edited"],
      [1, "behind"],
      [2, "current"],
    ]);
  });
});
