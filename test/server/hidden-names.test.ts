import { readdirSync, readFileSync } from "node:fs";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { newRepo, newSession } from "../support/events";
import { startReceiver } from "../support/receiver";
import { addPerson, ADMIN, type Server, startServer } from "../support/server";

/** These manage the team, and tell nothing of anyone's work. */
const ABOUT_THE_TEAM = /^\/(?:people|tokens|audit|invitations)\b/;
const TRACES = /Quokka|zeppelin/i;

let server: Server;
let [quokka, viewer]: Awaited<ReturnType<typeof addPerson>>[] = [];
let paths: string[];

const read = async (path: string, token = ADMIN.token, init?: RequestInit) => {
  const response = await fetch(`${server.url}/api/v1${path}`, {
    headers: { authorization: `Bearer ${token}` },
    ...init,
  });
  return { status: response.status, text: await response.text() };
};

async function readAll(query: string, token?: string) {
  const answers = [];
  for (const path of paths) answers.push({ path, ...(await read(`${path}?${query}`, token)) });
  const backtest = {
    method: "POST",
    body: JSON.stringify({ rule: { id: "any", stage: "log", command: "make *" } }),
  };
  return [...answers, { path: "backtest", ...(await read(`/repos/1/backtest?${query}`, token, backtest)) }];
}

const naming = (answers: { path: string; text: string }[]) =>
  answers
    .filter(({ text }) => TRACES.test(text) || text.includes(`"personId":${quokka!.id}`))
    .map(({ path }) => path);

beforeAll(async () => {
  server = await startServer();
  [quokka, viewer] = [await addPerson(server, "member", "Quokka"), await addPerson(server, "viewer")];
  const { token } = await server.post("/tokens", { name: "zeppelin", kind: "machine" }, quokka.token);
  const repo = newRepo();
  for (const stage of ["log", "warn"])
    await server.post(
      "/policies",
      { repo, branch: "main", policy: { format: 1, rules: [{ id: "disk", stage, command: "x" }] } },
      token,
    );
  const session = newSession(repo, Date.now() - 12 * 86_400_000);
  const call = {
    id: "a",
    tool: "Bash",
    target: "make it",
    facts: { commands: [["make", "it"]] },
    runs: [{ family: "make" }],
  };
  const events = [
    session.event({ kind: "session-start", problems: ["The policy is broken."] }),
    session.event({ kind: "call", call }),
    session.ended(call, { status: "refused", refusedBy: "person" }),
    session.check("passed"),
    session.edit("a.ts"),
    session.check("failed", { names: ["a.ts"] }),
    session.event({
      kind: "usage",
      model: "m",
      tokens: { input: 1, output: 1, cacheWrite5m: 0, cacheWrite1h: 0, cacheRead: 0 },
    }),
  ];
  await server.post("/events", { events }, token);

  const ids = { events: events[1]!.id, sessions: events[1]!.session };
  paths = readdirSync("app/api/v1", { recursive: true, encoding: "utf8" })
    .filter(
      (file) =>
        file.endsWith("route.ts") &&
        /export (?:const|function) GET/.test(readFileSync(`app/api/v1/${file}`, "utf8")),
    )
    .map((file) => `/${file.replace("/route.ts", "")}`)
    .filter((path) => !ABOUT_THE_TEAM.test(path))
    .map((path) => path.replace(/(events|sessions)\/\[id\]/, (_, list: "events") => `${list}/${ids[list]}`))
    .map((path) => path.replace("[id]", "1").replace("[rule]", "disk"));
});
afterAll(() => server.dispose());

test("names show until an admin hides them", async () => {
  expect(naming(await readAll("", viewer!.token))).toEqual(
    expect.arrayContaining([
      "/events",
      "/sessions",
      "/coverage",
      "/repos/1/adoption",
      "/repos/1/versions",
      "backtest",
    ]),
  );
  expect((await server.request("PATCH", "/privacy/names", { areHidden: true }, quokka!.token)).status).toBe(
    403,
  );
  await server.patch("/privacy/names", { areHidden: true });
  expect(await server.get("/privacy/names", viewer!.token)).toEqual({ areHidden: true });
});

test.each(["", "format=csv", "by=person&sort=person", "q=Quokka&limit=1"])(
  "no answer to ?%s names anyone else",
  async (query) => {
    for (const token of [ADMIN.token, viewer!.token]) expect(naming(await readAll(query, token))).toEqual([]);
    expect((await server.get("/events")).total).toBe(6);
  },
);

test("no list can be narrowed to anyone else, by id or by a search for their name", async () => {
  const withoutTimes = (text: string) => text.replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, "");
  for (const [theirs, nobodys] of [
    [`person=${quokka!.id}`, "person=999"],
    ["q=Quokka", "q=Nobody"],
    ["q=zeppelin", "q=Nobody"],
  ]) {
    // These two files differ at each download.
    const isSteady = ({ path }: { path: string }) => !/\/me\/data|\/plugin/.test(path);
    const [a, b] = [(await readAll(theirs!)).filter(isSteady), (await readAll(nobodys!)).filter(isSteady)];
    expect(
      a
        .filter(({ text }, index) => withoutTimes(text) !== withoutTimes(b[index]!.text))
        .map(({ path }) => path),
    ).toEqual([]);
  }
  expect((await read(`/events?person=${quokka!.id}`)).status).toBe(403);
});

test("each person still finds their own data", async () => {
  const own = await server.get(`/events?person=${quokka!.id}`, quokka!.token);
  expect(own.rows.map(({ person }: any) => person)).toEqual(Array(6).fill("Quokka"));
  expect((await read(`/sessions?person=${quokka!.id}&format=csv`, quokka!.token)).text).toContain("Quokka");
});

test("no chat message names anyone", async () => {
  const receiver = await startReceiver();
  onTestFinished(() => receiver.close());
  const { url, got } = receiver.inbox();
  await server.patch("/settings/private-hosts", { hosts: [receiver.host] });
  await server.post("/webhooks", {
    owner: "team",
    name: "#agents",
    format: "generic",
    topics: ["block", "proposal"],
    url,
  });
  const change = { kind: "stage", id: "git-force-push", stage: "warn" };
  await server.post("/changes", { repos: [{ id: 1 }], change, reason: "It is time" }, quokka!.token);
  const outcome = { status: "refused", refusedBy: "rule", rule: "git-force-push" };
  const block = newSession(newRepo(), Date.now() - 5000).ended(
    { tool: "Bash", target: "git push -f" },
    outcome,
  );
  await server.post("/events", { events: [block] }, quokka!.token);
  await expect.poll(() => got.length, { timeout: 20_000 }).toBe(2);
  expect(JSON.stringify(got)).not.toMatch(TRACES);
});
