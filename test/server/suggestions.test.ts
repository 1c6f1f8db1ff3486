import { afterAll, beforeAll, expect, test } from "vitest";
import { type Policy, presetPolicy } from "@/core/policy";
import { connectRepo, type Script } from "../support/recorded-session";
import { addPerson, describeOnEachDatabase, type Server, startServer } from "../support/server";

type Play = (session: Script) => void;

const inTurn =
  (...plays: Play[]): Play =>
  (session) =>
    plays.forEach((play) => play(session));
const runs =
  (command: string): Play =>
  ({ bash }) =>
    bash(command);
const fails =
  (command: string, error = "It did not work"): Play =>
  ({ bash }) =>
    bash(command, { error });
const refused =
  (command: string): Play =>
  ({ bash }) =>
    bash(command, { answer: "refuse" });
const approved =
  (command: string): Play =>
  ({ bash }) =>
    bash(command, { answer: "approve" });
const edits =
  (path: string): Play =>
  ({ edit }) =>
    edit(path);
const times = (count: number, play: Play) => inTurn(...Array(count).fill(play));

const breaks = inTurn(
  edits("src/[id].ts"),
  fails("npm test", "src/[id].ts:3:1: error"),
  edits("src/[id].ts"),
  runs("npm test"),
);
const switches = inTurn(fails("npm install x"), runs("ls"), runs("pnpm add x"));

/** Each is played in five sessions. */
const PLANTED: [name: string, play: Play, kind: string, draft: object][] = [
  [
    "a risky command",
    runs("git push --force"),
    "rule",
    { kind: "add", rule: { id: "git-force-push", stage: "log" } },
  ],
  [
    "a refused command",
    refused("gh release create v1"),
    "rule",
    { rule: { stage: "log", command: "gh release create *" } },
  ],
  [
    "a refused edit",
    ({ edit }) => edit("LICENSE", { answer: "refuse" }),
    "rule",
    { rule: { write: "LICENSE" } },
  ],
  [
    "a refused tool",
    ({ call }) => call("mcp__mail__send", {}, { answer: "refuse" }),
    "rule",
    { rule: { tool: "mcp__mail__send" } },
  ],
  [
    "another package manager",
    switches,
    "better-way",
    { rule: { id: "use-pnpm-add", command: "npm install *", instead: "pnpm add" } },
  ],
  [
    "another test runner",
    inTurn(fails("npm test"), runs("pnpm test")),
    "better-way",
    { rule: { command: "npm test *", instead: "pnpm test" } },
  ],
  [
    "another spelling",
    inTurn(fails("docker-compose up"), runs("docker compose up")),
    "better-way",
    { rule: { command: "docker-compose up *", instead: "docker compose up" } },
  ],
  [
    "a missing wrapper",
    inTurn(fails("pytest -q", "pytest: command not found"), runs("uv run pytest -q")),
    "better-way",
    { rule: { command: "pytest *", except: [{ command: "uv run pytest *" }] } },
  ],
  [
    "another interpreter",
    inTurn(fails("python gen.py"), runs("python3 gen.py")),
    "better-way",
    { rule: { command: "python *", instead: "python3" } },
  ],
  ["a fragile file", breaks, "ask", { rule: { stage: "ask", write: "src/\\[id\\].ts" } }],
  ["a read-only command", approved("gh pr view 12"), "allow", { kind: "allow", entry: "Bash(gh pr view *)" }],
  ["a read-only line", approved("git log --oneline -5"), "allow", { entry: "Bash(git log --oneline -5)" }],
];

const NEAR_MISSES: [name: string, play: Play, policy?: Partial<Policy>][] = [
  [
    "ordinary work",
    inTurn(runs("git status"), edits("a.ts"), runs("npm test"), runs("git push --force-with-lease")),
  ],
  ["a risk whose rule is on", runs("git push --force"), presetPolicy("observe")],
  [
    "a risk that a custom rule covers",
    runs("git push --force"),
    { rules: [{ id: "own", stage: "log", command: "git push *" }] },
  ],
  ["a command that is mostly approved", inTurn(refused("git push"), times(2, approved("git push")))],
  [
    "refusals that a rule covers",
    refused("gh release create v1"),
    { rules: [{ id: "own", stage: "log", command: "gh release create v*" }] },
  ],
  ["refused plans", ({ call }) => call("ExitPlanMode", {}, { answer: "refuse" })],
  ["a look round after a failure", inTurn(fails("npm install x"), runs("git status"))],
  ["another job after a failure", inTurn(fails("npm install x"), runs("pnpm test"), runs("pnpm add y"))],
  [
    "another check after a failure",
    inTurn(fails("npm test"), runs("npm run lint"), runs("npm run test:unit")),
  ],
  ["a retry", inTurn(fails("npm install x"), runs("npm install x"), runs("pnpm add x"))],
  ["a retry with more rights", inTurn(fails("npm install x"), runs("sudo npm install x"))],
  ["a repair", inTurn(fails("npm test"), edits("a.ts"), runs("pnpm test"))],
  ["a command that mostly works", inTurn(times(3, runs("npm install y")), switches)],
  [
    "a better way that a rule names",
    switches,
    { rules: [{ id: "own", stage: "warn", command: "npm install *" }] },
  ],
  ["a file that seldom breaks", inTurn(times(6, inTurn(edits("src/[id].ts"), runs("npm test"))), breaks)],
  ["a fragile file under a rule", breaks, { rules: [{ id: "own", stage: "log", write: "src/**" }] }],
  ["a command that was refused too", inTurn(times(2, approved("gh pr view 1")), refused("gh pr view 2"))],
  ["a command that is allowed", approved("gh pr view 1"), { allow: ["Bash(gh pr:*)"] }],
  [
    "a command with a flagged use",
    approved("gh pr view 1"),
    { rules: [{ id: "own", stage: "log", command: "gh pr view --web *" }] },
  ],
  [
    "commands that can write or run",
    inTurn(
      ...[
        "bash -c ls",
        "python3 -V",
        "env ls",
        "find . -name a",
        "sed -n 1p a",
        "cat a",
        "rg a",
        "git diff --output=a",
        "git branch -d a",
        "git -c a=b status",
        "ls > a",
        "ls $(make)",
        "ls && make",
        "./ls",
        "A=1 ls",
        "gh api /user",
        "npm test",
      ].map(approved),
    ),
  ],
];

describeOnEachDatabase("suggestions", (database) => {
  let server: Server;
  beforeAll(async () => void (server = await startServer(database)));
  afterAll(() => server.dispose());

  async function record(script: Play, policy?: Partial<Policy>, sessions = 5) {
    const { id, play } = await connectRepo(server, policy);
    for (let count = 0; count < sessions; count++) await play(script);
    return { id, list: async (query = "") => (await server.get(`/suggestions?repo=${id}&${query}`)).rows };
  }

  test("an empty server has none", async () => {
    expect(await server.get("/suggestions")).toEqual({ rows: [], cutKinds: [] });
  });

  test.each(PLANTED)(
    "finds %s, with events that add up and a draft that settles it",
    async (_, play, kind, draft) => {
      const { id, list } = await record(play);
      const rows = await list();
      expect(rows).toMatchObject([{ kind, repoId: id, draft }]);
      const [
        {
          events,
          evidence,
          draft: { rule, entry },
        },
      ] = rows;
      const listed = await server.get(`/events?${new URLSearchParams(events)}`);
      const firstNumber = Number(/\d+/.exec(evidence)![0]);
      expect([listed.total, listed.rows.length]).toEqual([firstNumber, firstNumber]);
      if (rule) expect((await server.post(`/repos/${id}/backtest`, { rule })).hits).toBe(firstNumber);
      expect(await (await record(play, rule ? { rules: [rule] } : { allow: [entry] })).list()).toEqual([]);
      expect(await (await record(play, {}, 2)).list()).toEqual([]);
    },
  );

  test.each(NEAR_MISSES)("finds nothing in %s", async (...[, play, policy]) => {
    expect(await (await record(play, policy)).list()).toEqual([]);
  });

  test("one bad session is no habit", async () => {
    expect(await (await record(times(5, inTurn(switches, breaks)), {}, 1)).list()).toEqual([]);
  });

  test("sorts by triage, then weight, and keeps a rule's exceptions when turning it on", async () => {
    const rule = { id: "git-force-push", stage: "off" as const, except: [{ command: "git push * wip" }] };
    const { list } = await record(
      inTurn(
        times(3, approved("git status")),
        breaks,
        switches,
        runs("git push -f"),
        times(2, refused("npm publish")),
      ),
      { rules: [rule, { id: "own", stage: "block", command: "git push * main" }] },
    );
    const rows = await list();
    expect(rows.map(({ kind }: any) => kind)).toEqual(["rule", "rule", "better-way", "ask", "allow"]);
    expect(rows[1].draft).toEqual({ kind: "replace", rule: { ...rule, stage: "log" } });
    expect(await list("days=1")).toEqual([]);
  });

  test("shows the top 50 of a kind, says that there are more, and every dismissed one", async () => {
    const commands = Array.from({ length: 52 }, (_, index) => refused(`deploy-${index}`));
    const { id, list } = await record(inTurn(...commands), {}, 3);
    const dismissAll = async () => {
      for (const { key } of await list())
        await server.post("/suggestions/dismissal", { key, isDismissed: true });
    };
    expect(await server.get(`/suggestions?repo=${id}`)).toMatchObject({
      rows: { length: 50 },
      cutKinds: ["rule"],
    });
    await dismissAll();
    expect(await server.get(`/suggestions?repo=${id}`)).toMatchObject({ rows: { length: 2 }, cutKinds: [] });
    await dismissAll();
    expect(await list("dismissed=true")).toHaveLength(52);
  });

  test("members dismiss and restore, whatever the filters", async () => {
    const { list } = await record(switches);
    const [row] = await list();
    const [member, viewer] = [await addPerson(server, "member"), await addPerson(server, "viewer")];
    const set = async (isDismissed: boolean, token: string, key = row.key) =>
      (await server.request("POST", "/suggestions/dismissal", { key, isDismissed }, token)).status;
    expect([await set(true, viewer.token), await set(true, member.token, "other")]).toEqual([403, 400]);
    expect([await set(true, member.token), await set(true, member.token)]).toEqual([200, 200]);
    expect([await list("days=7"), await list("dismissed=true")]).toEqual([[], [row]]);
    await set(false, member.token);
    expect([await list(), await list("dismissed=true")]).toEqual([[row], []]);
  });
});
