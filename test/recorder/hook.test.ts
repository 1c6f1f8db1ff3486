import { mkdirSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { describe, expect, test } from "vitest";
import { eventSchema } from "@/core/events/schema";
import { FIXTURES } from "../support/machine";
import { BUNDLE, FORCE_PUSH, ONE_SHOT, POLICY } from "./constants";
import { connected, decisionOf, eventually, forcePushAt, installed, warmUp } from "./setup";

const SILENT = { code: 0, stdout: "", stderr: "" };

describe("the hook", () => {
  test("takes every payload in silence, and records valid events", async () => {
    const machine = await installed();
    await warmUp(machine);
    for (const file of readdirSync(join(FIXTURES, "payloads"))) {
      expect(await machine.fire(machine.payload(file.replace(".json", ""))), file).toMatchObject(SILENT);
    }
    const events = machine.spooled();
    expect(events.length).toBeGreaterThan(65);
    expect(events.filter((event) => !v.is(eventSchema, event))).toEqual([]);
    expect(machine.privateFiles("counts")).toEqual([]);
  });

  test("records where and by what a call was made", async () => {
    const machine = await installed();
    machine.git("switch", "-qc", "feature/tax");
    await machine.fire(machine.bash("npm test", { cwd: machine.path("web") }), ONE_SHOT);
    expect(machine.spooled()).toMatchObject([
      {
        kind: "call",
        agent: "claude-code",
        agentVersion: "2.1.358",
        repo: { key: "example.com/acme/shop", name: "shop" },
        branch: "feature/tax",
        folder: "web",
        permissionMode: "default",
        policyHash: expect.any(String),
        call: { tool: "Bash", target: "npm test" },
      },
    ]);
  });

  test.each(["0", "1"])(
    "survives bad input and counts it, with HOOKLINE_RESIDENT=%s",
    async (HOOKLINE_RESIDENT) => {
      const machine = await installed(undefined, { env: { HOOKLINE_RESIDENT } });
      if (HOOKLINE_RESIDENT === "1") await warmUp(machine);
      const unknown = [
        machine.payload("Stop", { hook_event_name: "Teleport" }),
        machine.bash("", { tool_name: "Paint" }),
      ];
      for (const input of ["", '{"session_id":', "[]", ...unknown])
        expect(await machine.fire(input)).toMatchObject(SILENT);
      expect(machine.spooled().slice(-2)).toMatchObject([
        { kind: "other", detail: "Teleport" },
        { call: { tool: "Paint" } },
      ]);
      expect(await machine.run("doctor")).toContain("hook inputs that could not be read: 3");
    },
  );

  test("follows a changed policy from the very next call", async () => {
    const machine = await installed();
    await warmUp(machine);
    const results = [];
    for (const stage of ["off", "log", "warn", "ask", "block"]) {
      machine.setRules(forcePushAt(stage));
      results.push(await machine.fire(machine.bash(FORCE_PUSH, { permission_mode: "bypassPermissions" })));
    }
    expect(results.map(decisionOf)).toEqual([undefined, undefined, undefined, "ask", "deny"]);
    expect(results.slice(0, 2)).toMatchObject([SILENT, SILENT]);
    expect(results[2]!.answer.systemMessage).toContain("--force-with-lease");
    expect(results[2]!.answer.hookSpecificOutput.additionalContext).toContain("--force-with-lease");
    expect(machine.spooled().at(-1)).toMatchObject({
      permissionMode: "bypassPermissions",
      outcome: { status: "refused", refusedBy: "rule", rule: "git-force-push" },
    });
  });

  test.each(["C", "C.UTF-8"])("passes text through unchanged in the locale %s", async (LC_ALL) => {
    const message = "가게  100% \\n 'x' $HOME";
    const machine = await installed([{ id: "echo", stage: "warn", command: "echo *", message }], {
      env: { LC_ALL },
    });
    await warmUp(machine);
    const command = `echo ${"가게🛒 ".repeat(200)}`.trim();
    for (const options of [{}, ONE_SHOT]) {
      expect((await machine.fire(machine.bash(command), options)).answer.systemMessage).toContain(message);
      expect(machine.spooled().at(-1)!.call!.target).toBe(command);
    }
  });

  test("keeps one session's state across both paths", async () => {
    const machine = await installed();
    await warmUp(machine);
    const [finished, waiting] = [machine.bash("ls"), machine.bash("npm run build")];
    await machine.fire(finished);
    await machine.fire({ ...finished, hook_event_name: "PostToolUse" }, ONE_SHOT);
    const tool_calls = [{ ...finished, tool_response: "This command requires approval" }];
    await machine.fire(
      machine.payload("PostToolBatch-success", { session_id: finished.session_id, tool_calls }),
    );
    await machine.fire(waiting, ONE_SHOT);
    await machine.fire(machine.payload("Interrupt-prompt-rejected", { session_id: waiting.session_id }));
    const outcomes = machine.spooled().flatMap(({ outcome }) => outcome ?? []);
    expect(outcomes).toEqual([{ status: "ok" }, { status: "refused", refusedBy: "person" }]);
  });

  test("50 at once against a stalled server all end, one of them with its input left open", async () => {
    const { machine, server } = await connected();
    server.intercept = () => true;
    const open = machine.startHook(machine.hookCommands("PreToolUse")[0]!);
    open.child.stdin.write('{"session_id":');
    const fired = Array.from({ length: 49 }, (_, index) => machine.fire(machine.bash(`echo ${index}`)));
    for (const result of await Promise.all([open.done, ...fired])) expect(result).toMatchObject(SILENT);
    await machine.resident();
    expect(new Set(machine.spooled().map(({ call }) => call!.target)).size).toBe(49);
    expect(machine.residents()).toHaveLength(1);
  });

  test("records 20 MB of output and a huge command, and marks what it cut", async () => {
    const machine = await installed();
    await warmUp(machine);
    const error = `Exit code 2\n${"noise and more noise\n".repeat(1_000_000)}Error: at the very end`;
    const tool_input = { command: `echo ${"word ".repeat(5000)}` };
    expect(
      await machine.fire(machine.payload("PostToolUseFailure-bash", { error, tool_input })),
    ).toMatchObject(SILENT);
    const event = v.parse(eventSchema, machine.spooled().at(-1));
    expect(event.outcome).toMatchObject({ exitCode: 2, excerpt: "Error: at the very end" });
    expect(event.call!.facts!.isCut).toBe(true);
  });

  test("two installs give one event and one warning", async () => {
    const { machine, server } = await connected();
    machine.setRules(forcePushAt("warn"));
    const warnings = (result: { stdout: string }) => result.stdout.match(/systemMessage/g)?.length;
    expect(machine.hookCommands("PreToolUse")).toHaveLength(2);
    expect(warnings(await machine.fire(machine.bash(FORCE_PUSH)))).toBe(1);

    // A worktree launch loads the main checkout's local settings, which the person's own entry cannot see.
    const [project, personal] = machine.hookCommands("PreToolUse");
    machine.write(".claude/settings.json", {});
    const payload = JSON.stringify(machine.bash(FORCE_PUSH));
    const hooks = [machine.startHook(project!), machine.startHook(personal!)];
    for (const { child } of hooks) child.stdin.end(payload);
    const stdout = (await Promise.all(hooks.map(({ done }) => done))).map((result) => result.stdout).join("");
    expect(warnings({ stdout })).toBe(1);
    await eventually(() => new Set(server.received.map(({ id }) => id)).size).toBe(2);
  });
});

describe("when something is broken", () => {
  test("a policy that no longer parses falls back on the last good one, and the person is told once", async () => {
    const machine = await installed(forcePushAt("block"), ONE_SHOT);
    await machine.fire(machine.bash("ls"));
    machine.write(POLICY, '{\n  "rules": [');
    const [first, second] = [
      await machine.fire(machine.bash(FORCE_PUSH)),
      await machine.fire(machine.bash("ls")),
    ];
    expect(decisionOf(first)).toBe("deny");
    expect(first.answer.systemMessage).toMatch(/line 2.*last good policy/);
    expect(second).toMatchObject(SILENT);
  });

  test("a bad rule costs only itself, and session start says so", async () => {
    const machine = await installed(
      [{ id: "git-discard", stage: "blok" }, ...forcePushAt("block")],
      ONE_SHOT,
    );
    const { answer } = await machine.fire(machine.payload("SessionStart-startup"));
    expect(answer.systemMessage).toContain('Did you mean "block"?');
    expect(machine.spooled()[0]!.problems).toEqual([
      expect.stringContaining('Rule "git-discard" is ignored'),
      "Until that is mended, the last good policy applies for: git-discard (log).",
    ]);
    expect(decisionOf(await machine.fire(machine.bash(FORCE_PUSH)))).toBe("deny");
  });

  test("failing to record does not cancel a block", async () => {
    const machine = await installed(forcePushAt("block"));
    machine.write("file", "");
    const options = { env: { HOOKLINE_HOME: machine.path("file/private") } };
    expect(decisionOf(await machine.fire(machine.bash(FORCE_PUSH), options))).toBe("deny");
    const { answer } = await machine.fire(machine.payload("SessionStart-startup"), options);
    expect(answer.systemMessage).toContain("nothing is recorded");
  });

  test("a shell that cannot be read is recorded as not judged, and the person is told", async () => {
    const machine = await installed(undefined, ONE_SHOT);
    const { answer } = await machine.fire(machine.bash("Get-ChildItem", { tool_name: "PowerShell" }));
    expect(answer).toEqual({ systemMessage: expect.stringContaining("PowerShell") });
    expect(machine.spooled()[0]!.call!.facts!.judged).toBe("none");
  });

  test.each(["hookline.mjs is missing", "Node.js is not on PATH", "did not start"])(
    "%s: no call is blocked, and the person is told once",
    async (fault) => {
      const machine = await installed(forcePushAt("block"));
      const env: Record<string, string> = {};
      if (fault.includes("missing")) rmSync(machine.path(BUNDLE));
      else if (fault.includes("start")) machine.write(BUNDLE, "<<<<<<< HEAD");
      else {
        env.PATH = join(machine.folder, "bin");
        mkdirSync(env.PATH);
        for (const name of ["bash", "mkdir"]) symlinkSync(`/bin/${name}`, join(env.PATH, name));
      }
      const first = await machine.fire(machine.bash(FORCE_PUSH), { env });
      expect(first).toMatchObject({ code: 0, stderr: "" });
      expect(first.answer).toEqual({ systemMessage: expect.stringContaining(fault) });
      expect(await machine.fire(machine.bash(FORCE_PUSH), { env })).toMatchObject(SILENT);
    },
  );

  test("with the launcher gone, the hook is a silent success", async () => {
    const machine = await installed();
    rmSync(machine.path(".claude/hookline"), { recursive: true });
    expect(await machine.fire(machine.bash("ls"))).toMatchObject(SILENT);
  });
});

test("a one-shot hook starts from its code cache, and a damaged cache costs no block", async () => {
  const machine = await installed(forcePushAt("block"), ONE_SHOT);
  await machine.fire(machine.bash("ls"));
  const cache = machine.privateFiles("cache");
  expect(cache).toHaveLength(2);
  for (const file of cache) {
    machine.write(file, "not what was saved (");
    expect(decisionOf(await machine.fire(machine.bash(FORCE_PUSH)))).toBe("deny");
  }
});
