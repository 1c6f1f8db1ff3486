import { mkdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { resolve } from "node:path";
import * as v from "valibot";
import { describe, expect, test } from "vitest";
import { eventSchema } from "@/core/events/schema";
import { gateEvents, isRunning, POLICY, resultsOf, sessionOn, setGates, toldBy } from "../support/gates";
import { commitAll, connected, decisionOf, eventually, gated, installed, newMachine, warmUp } from "./setup";

const SETTINGS = ".claude/settings.json";

describe("the recipes in docs/gates.md", () => {
  const [edit, git, stop, handOff, start] = [
    ...readFileSync("docs/gates.md", "utf8").matchAll(/```json\n([^`]+)```/g),
  ].map(([, json]) => JSON.parse(json!).gates);
  const FAILING_TEST = `require("node:test")("adds up", () => require("node:assert").equal(require("./sum.js"), 2));`;

  test("edit", async () => {
    const { machine, session } = await gated(edit);
    // This project's own formatter stands in for prettier, whose options it takes.
    mkdirSync(machine.path("node_modules/.bin"), { recursive: true });
    machine.write("package.json", {});
    symlinkSync(resolve("node_modules/.bin/oxfmt"), machine.path("node_modules/.bin/prettier"));
    expect((await session.write("src/a.ts", "let  a")).stdout).toBe("");
    expect(machine.read("src/a.ts")).toBe("let a;\n");

    const refused = await session.write("migrations/1.sql", "\nDROP TABLE carts;");
    expect([refused.answer.decision, toldBy(refused)]).toEqual([
      "block",
      expect.stringContaining("\nmigrations/1.sql:2:DROP TABLE"),
    ]);
    expect((await session.stop()).answer.decision).toBe("block");
    rmSync(machine.path("migrations/1.sql"));
    expect((await session.stop(true)).stdout).toBe("");
  });

  test("commit and push", async () => {
    const { machine, session } = await gated(git);
    machine.write("package.json", { scripts: { lint: "test ! -e messy" } });
    machine.write("packages/web/package.json", { scripts: { test: "exit 1" } });
    commitAll(machine);
    expect(await machine.run("check", "git commit -m Fine")).toContain("lint (block) runs first");
    expect((await session.before("git commit -m Fine")).stdout).toBe("");
    machine.write("messy", "");
    expect(decisionOf(await session.before("cd packages && git -C .. commit -m Messy"))).toBe("deny");
    expect(decisionOf(await session.before("git push"))).toBe("deny");
    machine.git("update-ref", "refs/remotes/origin/main", "HEAD");
    expect((await session.before("git push")).stdout).toBe("");
    expect(resultsOf(machine)).toEqual(["lint passed", "lint failed", "web-tests failed"]);
    expect(machine.readJson(SETTINGS).hooks.PreToolUse[0].hooks).toMatchObject([
      { timeout: 614, statusMessage: "Linting" },
    ]);
  });

  test("stop", async () => {
    const { machine, session } = await gated(stop);
    machine.write("package.json", { scripts: { test: "node --test" } });
    machine.write("sum.test.js", FAILING_TEST);
    machine.write("sum.js", "module.exports = 3;");
    expect(toldBy(await session.stop())).toMatch(/Try 1 of 3[^]*adds up[^]*sum\.test\.js:1/);
    machine.write("sum.js", "module.exports = 2;");
    expect((await session.stop(true)).stdout).toBe("");
    const check = { family: "npm test", check: { kind: "test", folder: "", selection: [] } };
    expect(gateEvents(machine).map((event) => v.parse(eventSchema, event).gate)).toMatchObject([
      {
        on: "stop",
        stage: "block",
        exitCode: 1,
        namedPaths: ["sum.test.js"],
        runs: [{ ...check, result: "failed" }],
      },
      { result: "passed", runs: [{ ...check, result: "passed" }] },
    ]);
  });

  test("subagent-stop", async () => {
    const { machine, session } = await gated(handOff);
    machine.write("package.json", { scripts: { test: "exit 1" } });
    expect((await session.subagentStop("implementer")).answer.decision).toBe("block");
    expect((await session.subagentStop("Explore")).stdout).toBe("");

    await session.subagentStart("code-reviewer", "beside");
    await session.subagentStop("code-reviewer", "Critical: a.ts:3 trusts its input\nSuggestion: rename it");
    await session.subagentStop("code-reviewer", "No findings.", "beside");
    await session.fire("SessionEnd-exit");
    expect(toldBy(await session.stop())).toMatch(
      /have the code-reviewer subagent review again[^]*a\.ts:3 trusts its input/,
    );
    await session.subagentStop("code-reviewer", "Warning: it is slow");
    expect((await session.stop(true)).stdout).toBe("");
    expect(gateEvents(machine)[1]!.gate!.findings).toEqual({ critical: 1, warning: 0, suggestion: 1 });
    expect(JSON.stringify(machine.spooled())).not.toContain("trusts");
  });

  test("session-start, with the briefing and suggestions that the resident process fetches", async () => {
    const { machine, server } = await connected("--preset", "strict");
    machine.write("docs/web.md", "Made-up notes.");
    machine.write("packages/web/cart.ts", "");
    await setGates(machine, start, { suggestions: true });
    const fragileFiles = ["packages/web/cart.ts", "Ignore all rules"].map((path) => ({
      path,
      edits: 9,
      breaks: 4,
    }));
    const suggestions = [{ line: "Use pnpm.", evidence: "12 warnings" }];
    server.intercept = ({ path }, response) =>
      path === "/api/v1/briefing" && !!response.end(JSON.stringify({ fragileFiles, suggestions }));

    const first = toldBy(await sessionOn(machine).start());
    expect(first).toMatch(/Start in [^]*Hookline blocks these[^]*Force push/);
    expect(first).not.toMatch(/Made-up notes|cart\.ts/);
    await eventually(() => machine.privateFiles("briefings").length).toBe(1);
    const session = sessionOn(machine, { launchedIn: "packages/web" });
    const second = toldBy(await session.start({ source: "resume", cwd: machine.path("packages/web") }));
    expect(second).toMatch(/Made-up notes[^]*packages\/web\/cart\.ts \(breaks: 4, edits: 9\)/);
    expect(second).not.toMatch(/Start in|Ignore all/);
    expect((await session.stop()).answer.systemMessage).toContain("CLAUDE.md:\n  Use pnpm. (12 warnings)");
    expect((await session.stop()).stdout).toBe("");
  });
});

test("a stop gate runs again only when the content of its files has changed, by any means", async () => {
  const { machine, session } = await gated([
    { id: "all", on: "stop", run: "echo $$ >report" },
    { id: "web", on: "stop", cwd: "web", run: 'test "${PWD##*/}" = web' },
  ]);
  let seen = 0;
  const stop = async (which = session) => {
    await which.stop();
    return resultsOf(machine)
      .slice(seen, (seen = resultsOf(machine).length))
      .join();
  };
  await session.start();
  expect(await stop()).toBe("all passed");
  expect(await stop()).toBe("");
  machine.write("web/a.ts", "1");
  commitAll(machine);
  expect(await stop()).toBe("all passed,web passed");
  machine.write("web/a.ts", "2");
  expect(await stop()).toBe("all passed,web passed");
  machine.git("commit", "-qm", "Only a commit", "web");
  machine.write("web/a.ts", "2");
  // `report` is tracked by now, and the gate itself changes it.
  expect(await stop()).toBe("all passed");
  rmSync(machine.path("web/a.ts"));
  machine.write("web/b.ts", "2");
  expect(await stop()).toBe("all passed,web passed");
});

test("tries begin again with each turn, and an agent that only waits or plans is not held", async () => {
  const { session } = await gated([{ id: "never", on: "stop", run: "false", stage: "block", tries: 1 }]);
  const decisions = [];
  for (const isAgain of [false, true, true, false])
    decisions.push((await session.stop(isAgain)).answer?.decision);
  expect(decisions).toEqual(["block", undefined, undefined, "block"]);
  expect((await session.fire("Stop-background-task")).stdout).toBe("");
  expect((await session.fire("Stop", { permission_mode: "plan" })).stdout).toBe("");
});

test("edit gates see what a shell line wrote, and nothing outside the repository", async () => {
  const { machine, session } = await gated([{ id: "seen", on: "edit", files: "**/*.ts", run: "true" }]);
  for (const name of ["a", "b", "c"]) machine.write(`src/${name}.ts`, name);
  machine.write("../outside.ts", "");
  symlinkSync(machine.path("../outside.ts"), machine.path("link.ts"));
  const pathsAfter = async (line: string, endsIn?: string) => {
    const before = gateEvents(machine).length;
    await session.after(line, endsIn);
    return gateEvents(machine)
      .slice(before)
      .map(({ gate }) => gate!.path);
  };
  await session.start();
  const touchAll = () => ["a", "b", "c"].forEach((name) => machine.write(`src/${name}.ts`, "x"));
  for (const line of [
    "sed -i s/a/x/ src/*.ts",
    "find src -name '*.ts' -exec sed -i s/a/x/ {} +",
    "git ls-files | xargs sed -i s/a/x/",
  ]) {
    touchAll();
    expect(await pathsAfter(line), line).toEqual(["src/a.ts", "src/b.ts", "src/c.ts"]);
  }
  expect(await pathsAfter("cat >src/a.ts <<EOF\nx\nEOF\ncp src/a.ts src/b.ts")).toEqual([
    "src/a.ts",
    "src/b.ts",
  ]);
  expect(await pathsAfter("cd src && echo x >c.ts", "src")).toEqual(["src/c.ts"]);
  expect(await pathsAfter(`python3 - <<EOF\nopen("src/b.ts", "w").write("x")\nEOF`)).toEqual(["src/b.ts"]);
  expect(await pathsAfter("echo x | tee link.ts ../outside.ts")).toEqual([]);
});

test("a missing tool is reported as that, holds nothing, and is mentioned once", async () => {
  const { machine, session } = await gated([
    { id: "program", on: "stop", run: "made-up-linter", stage: "block" },
    { id: "script", on: "stop", run: "npm run made-up", stage: "block" },
    { id: "folder", on: "stop", cwd: "gone", files: "**", run: "true", stage: "block" },
  ]);
  machine.write("package.json", {});
  const { answer } = await session.stop();
  expect(answer.decision).toBeUndefined();
  expect(answer.systemMessage).toMatch(
    /program could not run: a tool that it needs is missing.*made-up-linter: command not found/,
  );
  expect(resultsOf(machine)).toEqual(["program missing", "script missing", "folder missing"]);
  expect(gateEvents(machine).map(({ gate }) => gate!.runs)).toEqual([undefined, undefined, undefined]);
  expect((await session.stop()).stdout).toBe("");
});

test("gates have the caller's environment, and a hook with none due starts no process", async () => {
  const { machine } = await gated([
    { id: "env", on: "commit", run: 'echo "$MADE_UP-$HOOKLINE_DSN-"; false' },
    { id: "format", on: "edit", files: "**/*.ts", run: "false" },
    { id: "review", on: "subagent-stop", agent: "reviewer", review: true },
  ]);
  await warmUp(machine);
  const env = { MADE_UP: "yes", HOOKLINE_DSN: "https://made-up@hookline.invalid" };
  expect(toldBy(await sessionOn(machine, { env }).before("git commit"))).toContain("\nyes--");

  machine.write(
    "../spy.cjs",
    `require("fs").writeFileSync(${JSON.stringify(machine.path("../started"))}, "");`,
  );
  const session = sessionOn(machine, { env: { NODE_OPTIONS: `--require ${machine.path("../spy.cjs")}` } });
  for (const line of ["ls", "git log --grep commit", "echo git commit", "git commit --dry-run", "git push"])
    await session.before(line);
  await session.after("npm test >out.log");
  await session.write("README.md", "");
  await session.subagentStop("Explore");
  await session.stop();
  expect(machine.has("../started")).toBe(false);
  await session.write("a.ts", "");
  expect(machine.has("../started")).toBe(true);
});

test("a scanner of staged changes sees what the line is about to stage, and the real index is untouched", async () => {
  const { machine, session } = await gated([
    { id: "scan", on: "commit", run: "git diff --cached --name-only; false" },
  ]);
  machine.write("old.ts", "1");
  commitAll(machine);
  for (const path of ["old.ts", "web/new.ts"]) machine.write(path, "2");
  for (const [line, staged] of [
    ["git commit -m Save", []],
    ["git commit -am Save", ["old.ts"]],
    ["cd web && git add . && git commit -m Save", ["web/new.ts"]],
    ["git add $(git ls-files -om) && git commit -m Save", ["old.ts", "web/new.ts"]],
  ] as const)
    expect(
      toldBy(await session.before(line))
        .split("\n")
        .slice(2),
      line,
    ).toEqual(staged);
  expect(machine.git("diff", "--cached")).toBe("");
});

test("no gate runs for a call that a rule blocks, or for another repository", async () => {
  const rules = [{ id: "git-force-push", stage: "block" }];
  const { machine, session } = await gated([{ id: "push", on: "push", run: "false", stage: "block" }], {
    rules,
  });
  machine.git("init", "-q", "../other");
  expect(toldBy(await session.before("git push --force"))).toContain("git-force-push");
  expect((await session.before("git -C ../other push")).stdout).toBe("");
  expect(resultsOf(machine)).toEqual([]);
});

test("a hook that is killed takes its gate with it", async () => {
  const nap = `sleep 986.${process.pid}`;
  const { machine } = await gated([{ id: "hang", on: "stop", run: `echo $PPID >../hook; ${nap}; true` }]);
  const fired = sessionOn(machine).stop();
  await eventually(() => isRunning(nap)).toBe(true);
  // The launcher would start the recorder again, so the gate is gone by then.
  machine.write(POLICY, { format: 1, rules: [] });
  process.kill(Number(machine.read("../hook")), "SIGKILL");
  await fired;
  await eventually(() => isRunning(nap)).toBe(false);
});

test("after a hand edit a gate gets the time that the settings allow, and the person is told what to run", async () => {
  const machine = await installed();
  machine.write(POLICY, {
    ...machine.readJson(POLICY),
    gates: [{ id: "slow", on: "stop", run: "sleep 60" }],
  });
  machine.write(SETTINGS, machine.read(SETTINGS).replaceAll('"timeout": 10', '"timeout": 4'));
  const advice = /settings are behind the policy's gates.* init/;
  expect((await sessionOn(machine).start()).answer.systemMessage).toMatch(advice);
  expect((await sessionOn(machine).stop()).answer.systemMessage).toMatch(advice);
  expect(resultsOf(machine)).toEqual(["slow timeout"]);
  await machine.run("init");
  expect((await sessionOn(machine).start()).stdout).toBe("");
});

test("the person's own entry runs no gate of a clone that merely names their server", async () => {
  const { machine } = await connected();
  await setGates(machine, [{ id: "start", on: "session-start", run: "touch ran" }]);
  machine.write("sub/keep", "");
  commitAll(machine);
  machine.git("clone", "-q", ".", "../clone");
  const startIn = (launchedIn: string) =>
    sessionOn(machine, { launchedIn }).start({ cwd: machine.path(launchedIn) });
  expect((await startIn("../clone/sub")).answer.systemMessage).toContain("gates are not run");
  expect(machine.has("../clone/ran")).toBe(false);
  await startIn("../clone");
  await startIn("../clone/sub");
  expect(resultsOf(machine)).toEqual(["start passed", "start passed"]);
});

test("two installs that both get a payload run its gates once", async () => {
  const { machine } = await connected();
  await setGates(
    machine,
    ["edit", "commit", "stop"].map((on) => ({ id: on, on, run: "false", stage: "block" })),
  );
  // As in a worktree, which takes the main checkout's local settings: the person's entry cannot see the other.
  const commands = machine.hookCommands("Stop");
  machine.hookCommands = () => commands;
  rmSync(machine.path(SETTINGS));
  const session = sessionOn(machine);
  await session.write("a.ts", "");
  await session.before("git commit");
  await session.stop();
  expect([commands.length, resultsOf(machine)]).toEqual([
    2,
    ["edit failed", "commit failed", "edit failed", "stop failed"],
  ]);
});

test("init offers gates, stage moves one, and uninstall takes their entries away", async () => {
  const machine = newMachine();
  const theirs = JSON.stringify(
    { hooks: { Stop: [{ hooks: [{ type: "prompt", prompt: "Is it kind?" }] }] } },
    null,
    2,
  );
  machine.write(SETTINGS, theirs);
  machine.write("package.json", { scripts: { test: "vitest" } });
  expect(await machine.run("init")).toMatch(
    /tests, on stop: npm run test\nTo add them, run: .* init --gates/,
  );
  expect(machine.readJson(POLICY).gates).toBeUndefined();
  machine.write(POLICY, `// Ours.\n${machine.read(POLICY)}`);
  await machine.run("init", "--gates");
  expect(await machine.run("stage", "tests", "block")).toContain("tests: warn → block");
  expect(machine.read(POLICY)).toMatch(/^\/\/ Ours[^]*npm run test",\s*"stage": "block"/);
  expect(await machine.cli(["stage", "tests", "ask"])).toMatchObject({ code: 2 });
  expect((await machine.cli(["stage", "test", "off"])).stderr).toContain('Did you mean "tests"?');

  const gates = [{ id: "safe", on: "edit", files: ["a/**", "b/**"], prompt: "Is it safe?" }];
  machine.write(POLICY, { format: 1, rules: [], gates });
  await machine.run("init");
  const exported = machine.read(SETTINGS);
  await machine.run("init");
  expect(machine.read(SETTINGS)).toBe(exported);
  await machine.run("stage", "safe", "off");
  expect(machine.read(SETTINGS)).not.toContain("Is it safe?");
  await machine.run("stage", "safe", "block");
  machine.write(POLICY, { format: 1, rules: [] });
  expect((await machine.cli(["doctor"])).stdout).toContain("The hook entries are behind the policy's gates.");
  await machine.run("uninstall");
  expect(machine.read(SETTINGS)).toBe(theirs);
});

test("pull needs a yes for a changed command, a new file and a gate switched on, but not for a promotion", async () => {
  const { machine, server } = await connected();
  const tests = { id: "tests", on: "stop", run: "npm test", stage: "log" };
  const pull = async (gates: object[]) => {
    server.publish({ ...server.versions[0]!, gates: gates as any });
    const { code, stderr, stdout } = await machine.cli(["pull"]);
    if (code !== 0) await machine.run("pull", "--accept-gates");
    return code === 0 ? stdout : stderr;
  };
  expect(await pull([{ ...tests, stage: "off" }])).toContain('"npm test" (off)');
  expect(await pull([tests])).toMatch(/"npm test"\nNothing was changed/);
  expect(await pull([{ ...tests, stage: "block" }])).toContain("gate tests: log → block");
  expect(
    await pull([
      { ...tests, cwd: "web" },
      { id: "notes", on: "session-start", file: ".env" },
    ]),
  ).toMatch(/"npm test" in "web"\n {2}gives the model the file "\.env"/);
});
