import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { compilePluginHooks, HOOK_EVENTS } from "@/core/settings";
import { findDsnProblem, parseDsn } from "@/recorder/machine/logins";
import { BUNDLE, FORCE_PUSH, POLICY, SETTINGS } from "./constants";
import { connected, decisionOf, forcePushAt, installed, newMachine, newServer } from "./setup";

test("a fault in recording cancels no block", async () => {
  const machine = await installed(forcePushAt("block"));
  machine.write("fault.cjs", 'Date.now = () => { throw new Error("planted"); };');
  const env = { HOOKLINE_RESIDENT: "0" };
  const { child, done } = machine.start(process.execPath, ["-r", "./fault.cjs", BUNDLE, "hook"], { env });
  child.stdin.end(JSON.stringify(machine.bash(FORCE_PUSH)));
  const answer = JSON.parse((await done).stdout);
  expect(decisionOf({ answer })).toBe("deny");
  expect(answer.systemMessage).toContain("could not be recorded: planted");
});

test("a plugin's hook judges, and writes nothing", async () => {
  const machine = await installed(forcePushAt("block"));
  rmSync(machine.privateFolder, { recursive: true, force: true });
  const { command } = compilePluginHooks(machine.repo).PreToolUse![0]!.hooks[0]!;
  const { child, done } = machine.startHook(command);
  child.stdin.end(JSON.stringify(machine.bash(FORCE_PUSH)));
  expect(decisionOf({ answer: JSON.parse((await done).stdout) })).toBe("deny");
  expect(machine.privateFiles()).toEqual([]);
});

test.each([
  ["https://t@hookline.example.com", undefined],
  ["http://t@127.0.0.1:3000", undefined],
  ["http://t@hookline.example.com?allow-http", undefined],
  ["http://t@hookline.example.com", "plain HTTP"],
  ["HTTP://t@localhost.example.com", "plain HTTP"],
  ["https://hookline.example.com", "must look like"],
])("HOOKLINE_DSN=%s has the problem: %s", (dsn, problem) => {
  expect(parseDsn(dsn)?.token).toBe(problem ? undefined : "t");
  expect(findDsnProblem(dsn)).toEqual(problem && expect.stringContaining(problem));
});

test("with --json, a command's stdout is its result alone", async () => {
  const [machine, server] = [newMachine(), await newServer()];
  const run = async (...args: string[]) => JSON.parse(await machine.run(...args, "--json"));
  expect(await run("init", "--server", server.url)).toMatchObject({
    root: machine.repo,
    scope: "project",
    enforced: 0,
    server: server.url,
    loggedIn: false,
  });
  const { stdout, stderr } = await machine.cli(["login", "--json"]);
  expect(JSON.parse(stdout)).toEqual({
    server: server.url,
    email: "ann@example.com",
    coversSubfolders: true,
  });
  expect(stderr).toContain("ABCD-1234");
  expect(await run("stop")).toEqual({ stopped: 0 });
  expect(await run("logout")).toEqual({ servers: [{ server: server.url, revoked: true }] });
  expect(await run("uninstall")).toEqual({ root: machine.repo, removed: true });
  expect(await run("uninstall")).toEqual({ root: machine.repo, removed: false });
});

test("the last logout leaves no proxy password behind", async () => {
  const server = await newServer();
  const machine = newMachine({ env: { HTTPS_PROXY: server.url.replace("//", "//ann:made-up-password@") } });
  const holders = () =>
    machine.privateFiles().filter((file) => machine.read(file).includes("made-up-password"));
  await machine.connect(server);
  expect(holders()).toHaveLength(1);
  await machine.run("logout");
  expect(holders()).toEqual([]);
});

describe("people's files", () => {
  test("of a repeated key, init edits the one that counts", async () => {
    const machine = newMachine();
    const original = '{"hooks":{},"permissions":{"deny":[]},"hooks":{"Stop":[],"Stop":[]},"permissions":{}}';
    machine.write(SETTINGS, original);
    await machine.run("init", "--preset", "strict");
    const { hooks, permissions } = machine.readJson(SETTINGS);
    expect(HOOK_EVENTS.filter((event) => hooks[event]?.length !== 1)).toEqual([]);
    expect(permissions.deny).toContain("Bash(git push --force *)");
    await machine.run("uninstall");
    expect(machine.read(SETTINGS)).toBe(original);
  });

  test.each([
    [SETTINGS, '{"env":{"NAME":"café"}}'],
    [POLICY, '// café\n{"rules":[]}'],
  ])("%s in another encoding is refused and untouched", async (path, text) => {
    const machine = await installed();
    writeFileSync(machine.path(path), text, "latin1");
    const result = await machine.cli(["stage", "git-force-push", "block"]);
    expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining("UTF-8") });
    expect(readFileSync(machine.path(path), "latin1")).toBe(text);
  });

  test("git's exclude file keeps its bytes", async () => {
    const machine = newMachine();
    const path = machine.path(".git/info/exclude");
    writeFileSync(path, "café", "latin1");
    await machine.run("init", "--scope", "local");
    expect(machine.git("status", "--short")).toBe("");
    await machine.run("uninstall");
    expect(readFileSync(path, "latin1")).toBe("café");
  });

  test("uninstall in the home folder leaves the person's own entry", async () => {
    const { machine } = await connected();
    const before = machine.read(join(machine.home, SETTINGS));
    expect((await machine.cli(["uninstall"], { cwd: machine.home })).code).toBe(1);
    expect(machine.read(join(machine.home, SETTINGS))).toBe(before);
  });

  test("pull replaces no edits that it cannot keep a copy of", async () => {
    const { machine } = await connected();
    await machine.run("stage", "git-force-push", "block");
    const edited = machine.read(POLICY);
    machine.write(join(machine.privateFolder, "replaced"), "a file in the folder's place");
    expect((await machine.cli(["pull", "--force"])).code).toBe(1);
    expect(machine.read(POLICY)).toBe(edited);
  });
});

test("a file that a line prints is not quoted among its errors", async () => {
  const machine = await installed(undefined, { env: { HOOKLINE_RESIDENT: "0" } });
  const output = "not ok 1 - adds\n# fail 1\nError: a line of the file";
  const missing = "cat: gone.md: No such file or directory";
  const cases = [
    ["npm test | tail -3; cat notes.md", { tool_response: { stdout: output } }, undefined],
    ["git diff && npm test", { error: `Exit code 1\n${output}` }, undefined],
    ["cat notes.md gone.md", { error: `Exit code 1\n${output}\n${missing}` }, missing],
    ["npm test | tail -3", { tool_response: { stdout: output } }, expect.stringContaining("not ok 1")],
    ["npm test > log; tail log", { tool_response: { stdout: output } }, expect.stringContaining("not ok 1")],
  ] as const;
  for (const [command, ending, excerpt] of cases) {
    const hook_event_name = "error" in ending ? "PostToolUseFailure" : "PostToolUse";
    await machine.fire(machine.bash(command, { hook_event_name, ...ending }));
    expect(machine.spooled().at(-1)?.outcome?.excerpt, command).toEqual(excerpt);
  }
});

test.each([
  ["a JSON array", (rows: object[]) => JSON.stringify(rows)],
  ["indented JSON", (rows: object[]) => JSON.stringify(rows, null, 2)],
  ["rows with no newline between", (rows: object[]) => rows.map((row) => JSON.stringify(row)).join("\r")],
])("import names a transcript that was saved as %s", async (_, format) => {
  const machine = await installed();
  const row = { type: "user", cwd: machine.repo, sessionId: "s", timestamp: new Date(), message: {} };
  machine.write("saved/a.jsonl", format([row, row]));
  expect(await machine.cli(["import", "saved"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("a.jsonl was left out"),
  });
});
