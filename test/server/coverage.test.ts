import { afterAll, beforeAll, expect, test } from "vitest";
import { hashPolicy, presetPolicy } from "@/core/policy";
import { version } from "@/package.json";
import { newRepo, newSession } from "../support/events";
import { addPerson, ADMIN, describeOnOneDatabase, type Server, startServer } from "../support/server";

const DAY_MS = 24 * 3600_000;
const policy = presetPolicy("observe");

describeOnOneDatabase("coverage", (database) => {
  let server: Server;
  beforeAll(async () => void (server = await startServer(database)));
  afterAll(() => server.dispose());

  const report = (fields: object = {}) => ({
    at: Date.now(),
    recorder: { version, build: "abc" },
    backlog: 0,
    dropped: 0,
    checkouts: [],
    ...fields,
  });
  const rowsOf = async (query: string) => (await server.get(`/coverage?${query}`)).rows;

  async function newMachine(repo = newRepo()) {
    const person = await addPerson(server, "member");
    return {
      ...person,
      repo,
      send: (events: object[], machine?: unknown) =>
        server.post("/events", { events, machine }, person.machineToken),
      event: (fields: object, agoMs = 60_000) =>
        newSession(repo, Date.now() - agoMs, { policyHash: hashPolicy(policy) }).event({
          kind: "prompt",
          ...fields,
        }),
      row: async () => (await rowsOf(`by=machine&person=${person.id}`))[0],
    };
  }

  test("lists people with no machine, but no viewer, and shows what is unknown as unknown", async () => {
    await addPerson(server, "viewer");
    const unknown = {
      lastAt: null,
      recorderVersion: null,
      policyState: null,
      backlog: null,
      dropped: null,
      latencyP95Ms: null,
    };
    expect(await rowsOf("")).toMatchObject([{ status: "unconnected", machines: 0, ...unknown }]);
    const ann = await newMachine();
    expect(await ann.row()).toMatchObject({
      person: ann.name,
      machine: "machine",
      status: "waiting",
      ...unknown,
    });
  });

  test("follows a machine's events and reports, and adds machines up by repository", async () => {
    const ann = await newMachine();
    const bob = await newMachine(ann.repo);
    await server.post("/policies", { repo: ann.repo, policy });
    const event = ann.event({});
    await ann.send(
      [event],
      report({ backlog: 40, dropped: 2, latency: { hooks: 9, medianMs: 1.5, p95Ms: 4 } }),
    );
    await ann.send([ann.event({}, DAY_MS)]);
    expect(await ann.row()).toMatchObject({
      status: "reporting",
      lastAt: new Date(event.at).toISOString(),
      recorderVersion: version,
      isRecorderOld: false,
      policyVersion: 1,
      policyState: "current",
      backlog: 40,
      dropped: 2,
      latencyMedianMs: 1.5,
      latencyP95Ms: 4,
      problems: [],
    });

    const checkouts = [{ repo: ann.repo.key, recorder: { version: "0.0.1", build: "old" }, problems: [] }];
    await bob.send(
      [bob.event({})],
      report({ backlog: 2, checkouts, latency: { hooks: 9, medianMs: 30, p95Ms: 50 } }),
    );
    const { id } = (await server.get("/repos")).rows.find(({ key }: any) => key === ann.repo.key);
    await server.patch(`/repos/${id}/rules/git-force-push`, { stage: "warn", reason: "Seen often" });
    expect(await rowsOf(`by=repo&repo=${id}`)).toMatchObject([
      {
        machines: 2,
        backlog: 42,
        dropped: 2,
        latencyMedianMs: 30,
        recorderVersion: "0.0.1",
        isRecorderOld: true,
        policyVersion: 1,
        policyState: "behind",
      },
    ]);
    expect(await rowsOf(`repo=${id}`)).toHaveLength(2);
  });

  test("shows whatever stops rules, first, until it is mended", async () => {
    const ann = await newMachine(newRepo("faulty"));
    const checkouts = [{ repo: ann.repo.key, problems: ["Hooks are off."] }];
    await ann.send(
      [ann.event({ kind: "session-start", problems: ["The policy is missing."] })],
      report({ checkouts, at: Date.now() - 3600_000 }),
    );
    expect((await rowsOf(""))[0]).toMatchObject({
      person: ann.name,
      status: "faulty",
      problems: [
        "faulty: Hooks are off.",
        "faulty: The policy is missing.",
        expect.stringContaining("60 minutes behind"),
      ],
    });
    const csv = await fetch(`${server.url}/api/v1/coverage?by=machine&status=faulty&format=csv`, {
      headers: { authorization: `Bearer ${ADMIN.token}` },
    });
    expect((await csv.text()).trim().split("\n")).toEqual([
      expect.stringMatching(/^person,machine,/),
      expect.stringContaining("Hooks are off."),
    ]);
    await ann.send([ann.event({ kind: "session-start" }, 30_000)], report());
    expect(await ann.row()).toMatchObject({ status: "reporting", problems: [] });
  });

  test("tells a paused machine from a quiet one, in any order of arrival", async () => {
    const ann = await newMachine();
    await ann.send([ann.event({}, 10 * DAY_MS)]);
    expect((await ann.row()).status).toBe("quiet");
    await ann.send([ann.event({ kind: "pause" }, 2 * DAY_MS)]);
    await ann.send([ann.event({ kind: "resume" }, 3 * DAY_MS)]);
    expect(await ann.row()).toMatchObject({ status: "paused", pausedMachines: 1 });
    await ann.send([ann.event({ kind: "resume" }, DAY_MS)]);
    expect((await ann.row()).status).toBe("quiet");
  });

  test("names nobody but the viewer once names are hidden", async () => {
    const ann = await newMachine();
    await ann.send([ann.event({})], report());
    await server.patch("/privacy/names", { areHidden: true });
    for (const query of ["by=person", "by=machine", "by=repo", "by=machine&format=csv"]) {
      const answer = await fetch(`${server.url}/api/v1/coverage?${query}`, {
        headers: { authorization: `Bearer ${ADMIN.token}` },
      });
      expect(answer.status).toBe(200);
      expect(await answer.text()).not.toContain(ann.name);
    }
    await server.patch("/privacy/names", { areHidden: false });
  });

  test("stores a batch's events whatever its report holds, and drops a machine that logs out", async () => {
    const ann = await newMachine();
    const odd = report({ checkouts: [{ repo: ann.repo.key, problems: ["a\0b\ud800"] }] });
    for (const machine of [7, null, report({ backlog: -1 }), odd])
      expect((await ann.send([ann.event({})], machine)).stored).toBe(1);
    expect((await ann.row()).backlog).toBe(0);
    await server.request("DELETE", "/me/token", undefined, ann.machineToken);
    expect(await ann.row()).toBeUndefined();
    expect(await rowsOf(`person=${ann.id}`)).toMatchObject([{ status: "unconnected" }]);
  });
});
