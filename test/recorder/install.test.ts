import { lstatSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { HOOK_COMMAND, HOOK_EVENTS } from "@/core/settings";
import { normaliseRemote } from "@/recorder/project/normalise-remote";
import { RECORDER } from "../support/machine";
import { BUNDLE, FORCE_PUSH, ONE_SHOT, POLICY, SETTINGS } from "./constants";
import { connected, decisionOf, forcePushAt, installed, newMachine, newServer } from "./setup";

const THEIRS = {
  futureKey: { nested: [1, 2] },
  permissions: { allow: ["Bash(ls *)"], deny: ["Bash(git push -f *)"] },
  hooks: { PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command: "./their-hook" }] }] },
};

describe("init and uninstall", () => {
  test.each([
    ["two spaces", `${JSON.stringify(THEIRS, null, 2)}\n`],
    [
      "a BOM, tabs, CRLF and no final newline",
      `\uFEFF${JSON.stringify(THEIRS, null, "\t").replaceAll("\n", "\r\n")}`,
    ],
    ["one line", JSON.stringify(THEIRS)],
    ["empty containers", '{\n    "hooks": { "Stop": [ ] },\n    "permissions": {\n    }\n}\n'],
    ["an empty object", "{ }"],
    ["nothing", ""],
  ])("leave settings with %s as they were", async (_, original) => {
    const machine = newMachine();
    machine.write(SETTINGS, original);
    await machine.run("init", "--preset", "strict");
    const once = machine.read(SETTINGS);
    await machine.run("init");
    expect(machine.read(SETTINGS)).toBe(once);
    if (original.includes("\r\n")) expect(once).not.toMatch(/[^\r]\n|\n /);

    const { hooks, permissions } = JSON.parse(once.trim());
    expect(new Set(Object.keys(hooks))).toEqual(new Set(HOOK_EVENTS));
    for (const event of HOOK_EVENTS) {
      const ours = hooks[event]
        .flatMap((group: any) => group.hooks)
        .filter((hook: any) => hook.command === HOOK_COMMAND);
      expect(ours).toEqual([{ type: "command", command: HOOK_COMMAND, timeout: expect.any(Number) }]);
    }
    expect(permissions.deny).toContain("Bash(git push --force *)");
    expect(once).not.toMatch(/Worktree|MessageDisplay/);

    await machine.run("uninstall");
    expect(machine.read(SETTINGS)).toBe(original);
    expect(machine.has(".claude/hookline")).toBe(false);
  });

  test.each(["project", "local", "user"])("guard at %s scope, and leave no trace", async (scope) => {
    const machine = newMachine(ONE_SHOT);
    const exclude = machine.read(".git/info/exclude");
    await machine.run("init", "--scope", scope, "--preset", "strict");
    expect(decisionOf(await machine.fire(machine.bash(FORCE_PUSH)))).toBe("deny");
    expect(machine.git("status", "--short")).toBe(scope === "project" ? "?? .claude/" : "");
    expect((await machine.cli(["doctor"])).code).toBe(0);
    await machine.run("uninstall");
    expect(machine.has(".claude")).toBe(false);
    expect(machine.has(join(machine.home, SETTINGS))).toBe(false);
    expect(machine.read(".git/info/exclude")).toBe(exclude);
  });

  test.each([
    ['{\n  "hooks": {,}\n}', "line 2, column 13"],
    ['{ "hooks": [] }', '"hooks" must be an object'],
    ["[]", "must be an object"],
  ])("refuse the settings %j and change nothing", async (text, reason) => {
    const machine = newMachine();
    machine.write(SETTINGS, text);
    expect(await machine.cli(["init"])).toMatchObject({ code: 1, stderr: expect.stringContaining(reason) });
    expect(machine.read(SETTINGS)).toBe(text);
    expect(machine.has(".claude/hookline")).toBe(false);
  });

  test("write through a symlink, and keep an existing policy", async () => {
    const machine = await installed(forcePushAt("warn"));
    const policy = machine.read(POLICY);
    machine.write("shared.json", "{}");
    rmSync(machine.path(SETTINGS));
    symlinkSync("../shared.json", machine.path(SETTINGS));
    await machine.run("init");
    expect(lstatSync(machine.path(SETTINGS)).isSymbolicLink()).toBe(true);
    expect(machine.readJson("shared.json").hooks.Stop).toHaveLength(1);
    expect(machine.read(POLICY)).toBe(policy);
  });

  test("the dashboard's command, run in a subfolder, installs at the root and logs in", async () => {
    const [machine, server] = [newMachine(), await newServer()];
    const recorder = `web/${BUNDLE}`;
    machine.write(recorder, machine.read(RECORDER));
    const { code, stdout } = await machine.cli(["init", "--server", server.url, "--login"], {
      cwd: "web",
      recorder,
    });
    expect(code).toBe(0);
    expect(stdout).toContain("ABCD-1234");
    expect(machine.has("web/.claude")).toBe(false);
    expect(machine.read(BUNDLE) === machine.read(RECORDER)).toBe(true);
    expect(server.uploads).toMatchObject([{ repo: { key: "example.com/acme/shop" }, branch: "main" }]);
    expect(await machine.run("init", "--login")).not.toContain("ABCD-1234");
  });
});

describe("a repository", () => {
  test("is guarded and is the same from a subfolder and from worktrees, under any name", async () => {
    const [machine, server] = [newMachine({ name: "가게 it's $HOME" }), await newServer()];
    await machine.connect(server, "--preset", "strict");
    const [uncommitted, committed] = [join(machine.folder, "tree one"), join(machine.folder, "tree two")];
    machine.git("worktree", "add", "-qb", "one", uncommitted);
    machine.git("add", "-A");
    machine.git("commit", "-qm", "Add Hookline");
    machine.git("worktree", "add", "-qb", "two", committed);
    machine.write("web/src/a.js", "");

    const launches = [
      [".", "web/src"],
      ["web", "web"],
      [".", uncommitted],
      [uncommitted, uncommitted],
      [committed, committed],
    ];
    for (const [launchedIn, cwd] of launches) {
      const result = await machine.fire(machine.bash(FORCE_PUSH, { cwd: machine.path(cwd!) }), {
        launchedIn,
        cwd,
      });
      expect(decisionOf(result), `launched in ${launchedIn}`).toBe("deny");
    }
    await machine.run("flush");
    const calls = server.events.filter(({ kind }) => kind === "call");
    expect(new Set(calls.map(({ repo }) => repo.key))).toEqual(new Set(["example.com/acme/shop"]));
    expect(calls.map(({ branch, folder }) => `${branch}:${folder}`)).toEqual([
      "main:web/src",
      "main:web",
      "one:",
      "one:",
      "two:",
    ]);
  });

  test("with no remote is its root commit, in a clone too", async () => {
    const first = await installed(undefined, { remote: null, ...ONE_SHOT });
    first.git("add", "-A");
    first.git("commit", "-qm", "Add Hookline");
    const second = newMachine({ cloneOf: first.repo, ...ONE_SHOT });
    for (const machine of [first, second]) {
      await machine.fire(machine.bash("ls"));
      expect(machine.spooled()[0]!.repo.key).toBe(`commit:${first.git("rev-parse", "HEAD~")}`);
    }
  });

  test("whose policy names another server is left alone by the person's own entry", async () => {
    const { machine } = await connected("--preset", "strict");
    machine.write(POLICY, { ...machine.readJson(POLICY), server: "https://other.example.com" });
    machine.write("web/a.js", "");
    expect((await machine.fire(machine.bash(FORCE_PUSH), { launchedIn: "web" })).stdout).toBe("");
    expect(machine.spooled()).toEqual([]);
  });

  test.each([
    ["https://GitHub.com/Acme/Shop.git/", "github.com/acme/shop"],
    ["https://ann:p%40ss@github.com/acme/shop", "github.com/acme/shop"],
    ["git@github.com:acme/shop.git", "github.com/acme/shop"],
    ["ssh://git@ssh.github.com:443/acme/shop.git", "github.com/acme/shop"],
    ["git@ssh.dev.azure.com:v3/acme/web/shop", "dev.azure.com/acme/web/shop"],
    ["https://acme@dev.azure.com/acme/web/_git/shop", "dev.azure.com/acme/web/shop"],
    ["/srv/git/shop.git", undefined],
    ["file:///srv/git/shop.git", undefined],
    ["C:\\git\\shop", undefined],
  ])("at %s is %s", (remote, key) => {
    expect(normaliseRemote(remote)).toBe(key);
  });
});
