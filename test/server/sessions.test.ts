import { afterAll, beforeAll, expect, test } from "vitest";
import { newRepo, newSession } from "../support/events";
import { describeOnEachDatabase, type Server, startServer } from "../support/server";

const MILLION = { input: 1e6, output: 1e6, cacheWrite5m: 1e6, cacheWrite1h: 1e6, cacheRead: 1e6 };

describeOnEachDatabase("sessions and cost", (database) => {
  let server: Server;
  beforeAll(async () => void (server = await startServer(database)));
  afterAll(() => server.dispose());

  async function given(startMs: number, story: (session: ReturnType<typeof newSession>) => any[]) {
    const repo = newRepo();
    const events = story(newSession(repo, startMs));
    for (const event of events.toReversed()) await server.post("/events", { events: [event] });
    const { id } = (await server.get("/repos")).rows.find(({ key }: any) => key === repo.key);
    return { repoId: id, last: events.at(-1), session: await server.get(`/sessions/${events[0].session}`) };
  }

  const openCall = ({ event }: any) => [
    event({ kind: "prompt" }),
    event({ kind: "call", call: { id: "c", tool: "Bash" } }),
  ];

  test("a session that died ends at its last event, and its open call's outcome is unknown", async () => {
    const { session, last } = await given(Date.now() - 3600_000, openCall);
    expect(session).toMatchObject({
      isActive: false,
      lastAt: new Date(last.at).toISOString(),
      timeline: [{ steps: [{ openState: "unknown" }] }],
    });
  });

  test("a session is active until it ends", async () => {
    expect((await given(Date.now() - 9000, openCall)).session).toMatchObject({
      isActive: true,
      timeline: [{ steps: [{ openState: "running" }] }],
    });
    expect(
      (
        await given(Date.now() - 9000, (session) => [
          ...openCall(session),
          session.event({ kind: "session-end" }),
        ])
      ).session.isActive,
    ).toBe(false);
  });

  test("a timeline has turns, with each call once, its subagent and its wait for permission", async () => {
    const call = { tool: "Bash", target: "make" };
    const subagent = { id: "s", type: "Explore" };
    const { session, repoId } = await given(Date.now() - 3600_000, ({ event, ended }) => [
      event({ kind: "session-start" }),
      event({ kind: "prompt" }),
      event({ kind: "call", call: { ...call, id: "1" } }),
      event({ kind: "permission-request", call }),
      ended({ ...call, id: "1" }, { status: "failed", durationMs: 300 }),
      event({ kind: "stop" }),
      event({ kind: "prompt" }),
      event({ kind: "call", subagent, call: { id: "2", tool: "Read" } }),
      ended({ id: "3", tool: "Edit" }, { status: "rejected" }),
    ]);
    expect(session).toMatchObject({ turns: 2, calls: 2, failures: 1, costUsd: null });
    expect(session.timeline).toMatchObject([
      { hasPrompt: false },
      { steps: [{ event: { status: "failed" }, waitMs: 700 }, { event: { kind: "stop" } }] },
      { steps: [{ event: { extra: { subagent } } }, { event: { status: "rejected" } }] },
    ]);
    await server.post("/events", {
      events: [
        {
          ...newSession({
            key: (await server.get("/repos")).rows.find(({ id }: any) => id === repoId).key,
            name: "shop",
          }).event({ kind: "session-start" }),
        },
      ],
    });
    const sessions = (await server.get(`/sessions?repo=${repoId}`)).rows;
    const overview = await server.get(`/overview?repo=${repoId}`);
    const sum = (rows: any[]) => rows.reduce((total, { calls }) => total + calls, 0);
    expect([
      sessions.length,
      sum(sessions),
      overview.totals.calls,
      sum(overview.series),
      (await server.get(`/events?repo=${repoId}&measure=calls`)).rows.length,
    ]).toEqual([2, 2, 2, 2, 2]);
  });

  test("cost follows the price of the day, in any spelling of the model, and an unknown model's is unknown", async () => {
    const usage = (event: any, at: string, model: string) =>
      event({ kind: "usage", at: Date.parse(at), model, tokens: MILLION });
    const { repoId, session } = await given(0, ({ event }) => [
      usage(event, "2026-03-09T23:00:00Z", "claude-haiku-4-5-20251001"),
      usage(event, "2026-03-10T01:00:00Z", "us.anthropic.claude-haiku-4-5-20251001-v1:0"),
      usage(event, "2026-03-11T12:00:00Z", "made-up-model"),
    ]);
    expect(session).toMatchObject({ input: 3e6, costUsd: 18.7, unpricedTokens: 5e6 });

    const price = {
      model: "claude-haiku-4-5",
      fromDay: "2026-03-10",
      input: 1,
      output: 1,
      cacheWrite5m: 1,
      cacheWrite1h: 1,
      cacheRead: 1,
    };
    await server.post("/prices", price);
    const range = `repo=${repoId}&from=2026-03-09&to=2026-03-11&tz=America/New_York`;
    expect((await server.get(`/usage?${range}`)).rows).toMatchObject([
      { name: "claude-haiku-4-5", costUsd: 14.35 },
      { name: "made-up-model", costUsd: null, output: 1e6 },
    ]);
    expect((await server.get(`/usage?${range}&by=repo`)).rows).toMatchObject([
      { repoId, costUsd: 14.35, unpricedTokens: 5e6 },
    ]);
    expect((await server.get(`/usage?${range}&by=day`)).rows).toMatchObject([
      { costUsd: 14.35 },
      { costUsd: null, unpricedTokens: 0 },
      { costUsd: null, unpricedTokens: 5e6 },
    ]);
    expect((await server.get(`/events?${range}&measure=tokens&model=claude-haiku-4-5`)).total).toBe(2);
    await server.request("DELETE", "/prices", price);
    expect((await server.get(`/usage?${range}`)).rows[0].costUsd).toBe(18.7);
  });
});
