import fc from "fast-check";
import { afterAll, beforeAll, expect, test } from "vitest";
import { readCall } from "@/core/calls";
import { compilePolicy, judge, type PolicyRule } from "@/core/policy";
import { BUILTIN_IDS } from "@/core/rules";
import { RULE_CASES } from "@/core/rules/all-cases";
import { compileJudge } from "@/features/backtest/judge-stored";
import { newSession } from "../support/events";
import { connectRepo, PLACE } from "../support/recorded-session";
import { addPerson, ADMIN, describeOnEachDatabase, type Server, startServer } from "../support/server";

const SECRET = "ghp_" + "a1B2c3D4e5".repeat(4).slice(0, 36);
const LONG = "a few made-up words ".repeat(10);

type ToolCall = { tool: string; input: object };
const asCall = (each: string | ToolCall) =>
  typeof each === "string" ? { tool: "Bash", input: { command: each } } : each;

const WHOLE = [
  "npm install left-pad",
  "npm i",
  "npm run test -- cart | tail -5",
  "cd web && npm test",
  "sudo npm install -g x",
  "pnpm add x",
  "bash -c 'npm install && git push'",
  "git -C web push origin main",
  "git push --force origin fix/a && git status",
  "git status",
  "rm -rf .generated && ls",
  "rm -rf .generated src",
  "ls; rm -fr fixtures/a",
  "cd src && rm -rf generated",
  "npx prisma migrate reset",
  "V=push; git $V origin",
  "D=src/generated; rm -rf $D",
  "git push $REMOTE",
  "for f in a b; do rm -rf fixtures/$f; done",
  "sed -i s/a/b/ src/generated/api.ts",
  "echo x > db/1.sql && cat .env",
  "cat db/1.sql | grep x",
  "make gen > src/generated/log.txt",
  `cat ${PLACE.root}/src/a.ts`,
  "cat ~/.aws/credentials",
  "python3 -m pytest -q",
  "docker-compose up -d",
  "> notes.md",
  { tool: "Edit", input: { file_path: `${PLACE.root}/src/generated/api.ts` } },
  { tool: "Write", input: { file_path: `${PLACE.root}/db/2.sql` } },
  { tool: "Read", input: { file_path: `${PLACE.root}/.env` } },
  { tool: "Grep", input: { path: "src", glob: "*.ts" } },
  { tool: "mcp__github__create_issue", input: { title: "x" } },
  { tool: "WebFetch", input: { url: "https://example.com/a" } },
].map(asCall);

const NOT_WHOLE = [
  "bash <<'EOF'\nnpm install\nrm -rf src/generated\nEOF",
  "cat > notes.md <<EOF\n$(git push origin main)\nEOF",
  "cat > db/3.sql <<'EOF'\nnpm install\nEOF",
  "python3 - <<'EOF'\nimport shutil\nshutil.rmtree('.generated')\nEOF",
  `git commit -m "${LONG}" && rm -rf .generated`,
  `echo "${LONG} $(npm install)"`,
  `sh -c 'echo ${LONG}; git push --force'`,
  `V=push; git $V origin; echo '${LONG}'`,
  `git push https://${SECRET}@git.example.com/a.git`,
  `cat tokens/${SECRET}`,
  "npm install 'unclosed",
  { tool: "PowerShell", input: { command: "npm install; Remove-Item src" } },
  ...Object.values(RULE_CASES).flatMap(({ catches, passes }) => [
    ...catches.slice(0, 12),
    ...passes.slice(0, 4),
  ]),
].map(asCall);

const some = (...patterns: string[]) =>
  fc.uniqueArray(fc.constantFrom(...patterns), { minLength: 1, maxLength: 2 });
const paths = some(
  "src/generated/**",
  "src",
  "**/*.sql",
  "db/*",
  "**/.env",
  ".generated",
  "fixtures/a",
  "~/.aws/**",
  "*.md",
  "**",
  "tokens/ghp_*",
);
const matchers = fc
  .record(
    {
      command: some(
        "npm install *",
        "npm test *",
        "{npm,pnpm} {install,add} *",
        "git push *",
        "git push --force *",
        "git * origin *",
        "git status",
        "rm -rf .generated",
        "rm -r *",
        "rm -rf fixtures/*",
        "* install *",
        "sudo *",
        "bash *",
        "npx prisma *",
        "sed *",
        "cat *",
        "pytest *",
        "docker compose up *",
        "git push *ghp_*",
        "ls",
      ),
      read: paths,
      write: paths,
      tool: some("Bash", "Edit", "Web*", "mcp__github", "mcp__*__create_*", "{Read,Grep}"),
    },
    { requiredKeys: [] },
  )
  .chain((all) => fc.subarray(Object.entries(all), { maxLength: Math.min(2, Object.keys(all).length) }))
  .filter((entries) => entries.length > 0)
  .map((entries) => Object.fromEntries(entries));
const rules = fc
  .tuple(
    fc.oneof(
      matchers.map((each) => ({ id: "draft", ...each })),
      fc.constantFrom(...BUILTIN_IDS, "recursive-delete", "secret-read").map((id) => ({ id })),
    ),
    fc.array(matchers, { maxLength: 2 }),
  )
  .map(([rule, except]): PolicyRule => ({ ...rule, stage: "block", except }));

describeOnEachDatabase("backtests", (database) => {
  let server: Server;
  beforeAll(async () => void (server = await startServer(database)));
  afterAll(() => server.dispose());

  const backtest = (id: number, rule: unknown, query = "") =>
    server.post(`/repos/${id}/backtest?${query}`, { rule });

  test("hits are what the hook would have matched, and what cannot be told is unknown", async () => {
    const { id, play } = await connectRepo(server);
    const history: { call: ReturnType<typeof readCall>; stored: any; isWhole: boolean }[] = [];
    for (const folder of ["", "src"]) {
      const calls = [...WHOLE, ...NOT_WHOLE];
      const events = await play(({ call }) => calls.forEach(({ tool, input }) => call(tool, input)), {
        folder,
      });
      const starts = events.filter(({ kind }) => kind === "call");
      const place = { ...PLACE, cwd: folder ? `${PLACE.root}/${folder}` : PLACE.root };
      history.push(
        ...calls.map(({ tool, input }, index) => ({
          call: readCall(tool, input, place),
          stored: { ...starts[index]!.call, folder },
          isWhole: index < WHOLE.length,
        })),
      );
    }

    const seen = { hit: 0, miss: 0, unknown: 0 };
    await fc.assert(
      fc.asyncProperty(rules, async (rule) => {
        const engine = compilePolicy({ format: 1, rules: [rule] });
        const judgeStored = compileJudge(rule);
        const expected = { hit: 0, miss: 0, unknown: 0 };
        for (const { call, stored, isWhole } of history) {
          const { result } = judgeStored(stored);
          const truth = judge(engine, call).matches.length > 0 ? "hit" : "miss";
          if (result !== truth)
            expect([stored.target, result]).toEqual([stored.target, isWhole ? truth : "unknown"]);
          expected[result]++;
          seen[result]++;
        }
        expect(await backtest(id, rule)).toMatchObject({ hits: expected.hit, unknown: expected.unknown });
      }),
      { seed: 5, numRuns: 120 },
    );
    expect(Math.min(...Object.values(seen))).toBeGreaterThan(100);
  });

  test.each([
    [{ command: "git push *" }, `git commit -m "${LONG}"`, 0],
    [{ command: "git commit --no-verify *" }, "git commit -m \"$(cat <<'EOF'\nFix\n\nMore\nEOF\n)\"", 0],
    [{ command: "npm install *" }, "cat > a.md <<'EOF'\nnpm install\nEOF", 0],
    [{ command: "curl -X DELETE *" }, `curl -H 'Authorization: Bearer ${SECRET}' https://example.com`, 0],
    [{ command: "npm install *" }, "echo 'unclosed", 0],
    [{ write: "src/**" }, `git commit -m "${LONG}"`, 0],
    [{ id: "git-force-push" }, "bash <<'EOF'\nls\nEOF", 0],
    [{ command: "npm install *" }, "bash <<'EOF'\nls\nEOF", 1],
    [{ command: "git push *ghp_*" }, `git push https://${SECRET}@git.example.com/a.git`, 1],
    [{ command: `cat ${PLACE.root}/*` }, `cat ${PLACE.root}/a`, 1],
    [{ id: "git-force-push" }, "echo 'unclosed", 1],
  ])("%j leaves %j unknown %i times", async (rule, command, unknown) => {
    const { id, play } = await connectRepo(server);
    await play(({ bash }) => bash(command));
    expect(await backtest(id, rule)).toMatchObject({ hits: 0, unknown });
  });

  test("says who, when and what a rule would have stopped", async () => {
    const { id, play } = await connectRepo(server, {
      rules: [
        { id: "git-force-push", stage: "log" },
        { id: "pushes", stage: "warn", command: "git push *", except: [{ command: "git push * wip" }] },
        { id: "unused", stage: "off", command: "git *" },
      ],
    });
    const other = await addPerson(server, "member", "Sample Heron");
    await play(
      ({ bash }) => {
        bash("git push --force origin wip");
        bash("git push --force origin wip", { error: "rejected" });
        bash("git push origin main");
      },
      { at: Date.parse("2026-03-01T23:30:00Z") },
    );
    await play(
      ({ bash, hook }) => {
        hook("PreToolUse", {
          tool_name: "Bash",
          tool_input: { command: "git push -f" },
          tool_use_id: `toolu_${id}`,
        });
        bash(`cd web && git  push "--force" && ls`);
      },
      { at: Date.parse("2026-03-03T10:00:00Z"), token: other.token },
    );
    await (
      await connectRepo(server)
    ).play(({ bash }) => bash("git push -f"), { at: Date.parse("2026-03-02T10:00:00Z") });

    const range = "from=2026-03-01&to=2026-03-04&tz=Europe/Berlin";
    const result = await backtest(id, "git-force-push", range);
    expect(result).toMatchObject({
      hits: 4,
      unknown: 0,
      people: 2,
      sessions: 2,
      succeeded: 2,
      step: "day",
      overlaps: [{ rule: "pushes", hits: 2 }],
    });
    expect(result.series.map(({ hits }: any) => hits)).toEqual([0, 2, 2, 0]);
    expect(result.samples.map(({ text, mark, status }: any) => [text.slice(...mark), status])).toEqual([
      ['git  push "--force', "ok"],
      ["git push -f", null],
      ["git push --force origin wip", "failed"],
    ]);
    expect(await server.get(`/events/${result.samples[0].eventId}`)).toMatchObject({
      target: result.samples[0].text,
      person: "Sample Heron",
    });
    expect((await backtest(id, "pushes", range)).hits).toBe(3);
    expect((await backtest(id, "pushes", `${range}&person=${other.id}`)).hits).toBe(2);
    expect((await backtest(id, "pushes")).hits).toBe(0);
  });

  test("a call that the rule would correct is not counted as stopped", async () => {
    const { id, play } = await connectRepo(server);
    await play(({ bash }) => {
      for (const line of ["git push --force", "cd web && git push --force origin a", "git push -fu"])
        bash(line);
    });
    const rule = { id: "git-force-push", rewrite: { "--force": "--force-with-lease" } };
    expect(await backtest(id, rule)).toMatchObject({ hits: 3, corrected: 2, succeeded: 1 });
    expect(await backtest(id, rule.id)).toMatchObject({ hits: 3, corrected: 0, succeeded: 3 });
  });

  test("streams its progress through a long history", async () => {
    const { id, repo } = await connectRepo(server);
    for (let batch = 0; batch < 22; batch++) {
      const { event } = newSession(repo, Date.now() - (batch + 1) * 3 * 3600_000);
      const call = { tool: "Bash", target: "ls", facts: { commands: [["ls"]] } };
      await server.post("/events", {
        events: Array.from({ length: 500 }, () => event({ kind: "call", call })),
      });
    }
    const response = await fetch(`${server.url}/api/v1/repos/${id}/backtest`, {
      method: "POST",
      headers: { authorization: `Bearer ${ADMIN.token}`, accept: "application/x-ndjson" },
      body: JSON.stringify({ rule: { command: "l* *" } }),
    });
    const lines = (await response.text())
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    expect(lines).toMatchObject([
      { progress: 0 },
      { progress: 0.909 },
      { result: { hits: 11_000, sessions: 22 } },
    ]);
  });

  test("serves viewers, and says what is wrong with a request", async () => {
    const { id } = await connectRepo(server);
    const { token } = await addPerson(server, "viewer");
    const ask = (rule: unknown, repoId = id) =>
      server.request("POST", `/repos/${repoId}/backtest`, { rule }, token);
    expect(await ask("disk")).toMatchObject({ status: 200, body: { hits: 0, samples: [] } });
    expect((await ask("disk", 99_999)).status).toBe(404);
    expect((await ask("no-such-rule")).status).toBe(404);
    expect((await ask(5)).status).toBe(400);
    expect((await ask({})).status).toBe(400);
    expect(await ask({ command: "a | b" })).toMatchObject({
      status: 400,
      body: { error: expect.stringContaining("can never match") },
    });
  });
});
