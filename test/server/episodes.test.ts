import fc from "fast-check";
import { afterAll, beforeAll, expect, test } from "vitest";
import { breaksOf, readLabelled, recordSession } from "../core/blame-support";
import { newRepo, newSession } from "../support/events";
import { describeOnEachDatabase, type Server, startServer } from "../support/server";

type Story = (session: ReturnType<typeof newSession>) => object[];

/** Each case's episodes are `path failures state`, in order of time, with `?` for a failure that no edit explains. */
const CASES: [string, Story, string[]][] = [
  [
    "the only edit since a pass",
    ({ check, edit }) => [check("passed"), edit("a"), check("failed"), edit("a"), check("passed")],
    ["a 1 fixed"],
  ],
  [
    "the named file among several",
    ({ check, edit }) => [edit("a"), edit("b"), check("failed", { names: ["b", "c"] })],
    ["b 1 open"],
  ],
  [
    "several edits and no name",
    ({ check, edit }) => [check("passed"), edit("a"), edit("b"), check("failed")],
    ["? 1 open"],
  ],
  [
    "further failures",
    ({ check, edit }) => [
      check("passed"),
      edit("a"),
      check("failed"),
      edit("b"),
      check("failed", { names: ["b"] }),
    ],
    ["a 2 open"],
  ],
  [
    "a check that was already failing",
    ({ check, edit }) => [check("failed"), edit("a"), check("failed", { names: ["a"] })],
    ["? 2 open"],
  ],
  [
    "an edit that a pass has cleared",
    ({ check, edit }) => [edit("a"), check("passed"), check("failed", { names: ["a"] })],
    ["? 1 open"],
  ],
  [
    "a second break after a repair",
    ({ check, edit }) => [
      check("passed"),
      edit("a"),
      check("failed"),
      edit("a"),
      check("passed"),
      edit("a"),
      check("failed"),
    ],
    ["a 1 fixed", "a 1 open"],
  ],
  [
    "a pass of fewer tests",
    ({ check, edit }) => [
      check("passed"),
      edit("a"),
      check("failed"),
      edit("a"),
      check("passed", { selection: ["t/x"] }),
    ],
    ["a 1 open"],
  ],
  [
    "a pass of more tests",
    ({ check, edit }) => [
      check("passed"),
      edit("a"),
      check("failed", { selection: ["t/x"] }),
      edit("a"),
      check("passed", { selection: ["t"] }),
    ],
    ["a 1 fixed"],
  ],
  [
    "a pass in another package",
    ({ check, edit }) => [
      edit("a"),
      check("failed", { folder: "web", names: ["a"] }),
      edit("a"),
      check("passed", { folder: "api" }),
    ],
    ["a 1 open"],
  ],
  [
    "two checks that notice one break",
    ({ check, edit }) => [
      edit("a"),
      check("failed", { names: ["a"] }),
      check("failed", { family: "tsc", names: ["a"] }),
    ],
    ["a 2 open"],
  ],
  [
    "a scratch file outside the repository",
    ({ check, edit }) => [check("passed"), edit("/tmp/x.js"), edit("a"), check("failed")],
    ["a 1 open"],
  ],
];

describeOnEachDatabase("episodes", (database) => {
  let server: Server;
  beforeAll(async () => void (server = await startServer(database)));
  afterAll(() => server.dispose());

  async function episodesOf(story: Story, toBatches: (events: object[]) => object[][]) {
    const repo = newRepo();
    for (const events of toBatches(story(newSession(repo)))) await server.post("/events", { events });
    const { id } = (await server.get("/repos")).rows.find(({ key }: any) => key === repo.key);
    const rows = [
      ...(await server.get(`/episodes?repo=${id}`)).rows,
      ...(await server.get(`/episodes?repo=${id}&kind=unattributed`)).rows,
    ];
    return rows
      .sort((a, b) => a.brokeAt.localeCompare(b.brokeAt))
      .map(({ path, failures, fixedAt }) => `${path ?? "?"} ${failures} ${fixedAt ? "fixed" : "open"}`);
  }

  test.for(CASES)("%s, in any order of arrival", async ([, story, expected]) => {
    expect(await episodesOf(story, (events) => [events])).toEqual(expected);
    const shuffle = (events: object[]) =>
      fc.sample(fc.shuffledSubarray(events, { minLength: events.length }), { seed: 3, numRuns: 1 })[0]!;
    expect(await episodesOf(story, (events) => shuffle(events).map((event) => [event]))).toEqual(expected);
  });

  test("gives the labelled sessions the same breaks when their events arrive shuffled", async () => {
    const sessions = readLabelled().map((session) => ({ session, repo: newRepo() }));
    const events = sessions.flatMap(({ session, repo }) => recordSession(session, repo));
    const [late] = fc.sample(fc.shuffledSubarray(events, { minLength: events.length }), {
      seed: 4,
      numRuns: 1,
    });
    while (late!.length > 0) {
      const batches = [late!.splice(0, 20), late!.splice(0, 20)].filter((batch) => batch.length > 0);
      await Promise.all(batches.map((batch) => server.post("/events", { events: batch })));
    }
    const { rows: repos } = await server.get("/repos?limit=500");
    for (const { session, repo } of sessions) {
      const { id } = repos.find(({ key }: any) => key === repo.key);
      const { rows } = await server.get(`/episodes?repo=${id}`);
      expect(rows.map(({ path }: any) => path).sort(), session.id).toEqual(breaksOf(session));
    }
  });

  test("revises a session's blame when a parallel session's edit arrives late", async () => {
    const repo = newRepo();
    const startMs = Date.now() - 3600_000;
    const [own, other] = [newSession(repo, startMs), newSession(repo, startMs + 1500)];
    await server.post("/events", { events: [own.check("passed"), own.edit("a"), own.check("failed")] });
    const { id } = (await server.get("/repos?limit=500")).rows.find(({ key }: any) => key === repo.key);
    const blames = async (kind: string) =>
      (await server.get(`/episodes?repo=${id}&kind=${kind}`)).rows.map(({ blame }: any) => blame);
    expect(await blames("breaks")).toEqual(["only-edit"]);
    await server.post("/events", { events: [other.edit("b")] });
    expect([await blames("breaks"), await blames("unattributed")]).toEqual([[], ["other-session"]]);
  });
});
