import { readdirSync, readFileSync } from "node:fs";
import fc from "fast-check";
import * as v from "valibot";
import { describe, expect, test } from "vitest";
import { answerFor, readPayload, recordPayload } from "@/core/claude-code";
import { eventSchema } from "@/core/events/schema";
import type { Place } from "@/core/paths";
import { compilePolicy, type PolicyRule } from "@/core/policy";

const FOLDER = "test/fixtures/payloads";
const NAMES = readdirSync(FOLDER).map((file) => file.replace(".json", ""));
const POSIX = { root: "/home/dev/shop", cwd: "/home/dev/shop", home: "/home/dev" };

const fixture = (name: string, fields = {}) => ({
  ...JSON.parse(readFileSync(`${FOLDER}/${name}.json`, "utf8")),
  ...fields,
});
const bash = (id: string, command: string, fields = {}) =>
  fixture("PreToolUse-bash", { tool_use_id: id, tool_input: { command }, ...fields });
const batchOf = ({ tool_name, tool_input, tool_use_id }: any, tool_response: unknown) =>
  fixture("PostToolBatch-success", { tool_calls: [{ tool_name, tool_input, tool_use_id, tool_response }] });
const promptFor = ({ tool_input }: any) => fixture("PermissionRequest-bash", { tool_input });

/** Records payloads in order, remembering calls as the recorder does. */
function record(payloads: any[], rules: PolicyRule[] = [], place: Place = POSIX) {
  const calls = new Map<string, any>();
  const memory = {
    find: (id: string) => calls.get(id),
    listOpen: () => [...calls.values()].filter((call) => call !== "closed"),
  };
  const policy = { format: 1 as const, rules };
  const source = { repo: { key: "example.com/acme/shop", name: "shop" } };
  const recordings = payloads.map((input, at) => {
    const payload = readPayload(JSON.stringify(input))!;
    const here = { ...place, cwd: payload.cwd ?? place.cwd };
    const context = {
      at: at + 1,
      launch: `${at}`,
      place: here,
      source,
      policy,
      engine: compilePolicy(policy),
      memory,
    };
    const recording = recordPayload(payload, context);
    for (const call of [recording.started, recording.prompted]) if (call) calls.set(call.start.call.id, call);
    for (const { kind, call } of recording.events) if (kind === "outcome") calls.set(call!.id!, "closed");
    return recording;
  });
  const events = recordings.flatMap((recording) => recording.events);
  for (const event of events) v.parse(eventSchema, JSON.parse(JSON.stringify(event)));
  const outcomes = events
    .filter(({ outcome }) => outcome)
    .map(({ call, outcome }) => ({ id: call!.id, ...outcome }));
  return { events, outcomes, verdict: recordings[0]!.verdict };
}

describe("outcomes", () => {
  test.each([
    ["PostToolUse-bash", { status: "ok", durationMs: 230 }],
    ["PostToolUse-bash-timeout-backgrounded", { status: "backgrounded" }],
    ["PostToolUse-agent-background", { status: "backgrounded" }],
    ["PostToolUse-edit", { status: "ok", linesAdded: 1, linesRemoved: 1 }],
    ["PostToolUse-write", { status: "ok", linesAdded: 1, linesRemoved: 0 }],
    ["PostToolUse-notebookedit", { status: "ok", linesAdded: 1, linesRemoved: 1 }],
    [
      "PostToolUseFailure-bash",
      { status: "failed", exitCode: 1, namedPaths: ["test/cart.test.js", "src/cart.js"] },
    ],
    ["PostToolUseFailure-bash-timeout", { status: "failed", exitCode: 143, errorClass: "timeout" }],
    ["PostToolUseFailure-read-missing", { status: "failed", errorClass: "not-found" }],
    ["PostToolBatch-success", { status: "ok" }],
    ["PostToolBatch-failed-bash", { status: "failed", exitCode: 1 }],
    ["PostToolBatch-failed-edit", { status: "rejected", errorClass: "text-not-found" }],
    ["PostToolBatch-invalid-input", { status: "rejected", errorClass: "invalid-input" }],
    ["PostToolBatch-hook-denial", { status: "refused", refusedBy: "hook" }],
    ["PostToolBatch-native-bash-denial", { status: "refused", refusedBy: "native" }],
    ["PostToolBatch-native-edit-denial", { status: "refused", refusedBy: "native" }],
    ["PostToolBatch-unanswered-prompt", { status: "refused", refusedBy: "unattended" }],
    ["PermissionDenied-auto-mode", { status: "refused", refusedBy: "unattended" }],
  ])("%s is %j", (name, outcome) => {
    expect(record([fixture(name)]).outcomes).toMatchObject([outcome]);
  });

  test("a run gives each call one outcome, and only outcomes have results", () => {
    const lines = readFileSync("test/fixtures/runs/break-and-fix.jsonl", "utf8").trim().split("\n");
    const { events, outcomes } = record(lines.map((line) => JSON.parse(line)));
    expect(new Set(outcomes.map(({ id }) => id)).size).toBe(11);
    expect(outcomes).toHaveLength(11);
    const results = (kind: string) =>
      events
        .filter((event) => event.kind === kind && event.call?.target === "npm test")
        .map(({ call }) => call!.runs![0]!.result);
    expect(results("outcome")).toEqual(["passed", "failed", "failed", "passed"]);
    expect(results("call")).toEqual([undefined, undefined, undefined, undefined]);
  });

  test("a command that prints a denial's words is no denial", () => {
    const start = bash("a", "cat notes.txt");
    const end = { ...start, hook_event_name: "PostToolUse" };
    const batch = batchOf(start, "Permission to use Bash with command x has been denied.");
    expect(record([start, end, batch]).outcomes).toMatchObject([{ status: "ok" }]);
  });

  test("an outcome is read from the folder that its call started in", () => {
    const start = bash("a", "cd web && npm test");
    const { events } = record([
      start,
      { ...start, hook_event_name: "PostToolUse", cwd: "/home/dev/shop/web" },
    ]);
    expect(events.map(({ call }) => call!.runs![0]!.check!.folder)).toEqual(["web", "web"]);
  });

  test("an interrupt refuses the call that was at the prompt, and closes the others", () => {
    const [first, second] = [bash("a", "npm run build"), bash("b", "ls")];
    const background = bash("c", "ls", { agent_id: "x", agent_type: "general-purpose" });
    const payloads = [first, second, background, promptFor(first), fixture("Interrupt-prompt-rejected")];
    expect(record(payloads).outcomes).toEqual([
      { id: "a", status: "refused", refusedBy: "person" },
      { id: "b", status: "interrupted" },
    ]);
  });

  test("Esc interrupts a call that had been approved", () => {
    const start = bash("a", "npm run build");
    const payloads = [start, promptFor(start), fixture("Interrupt-esc"), fixture("Interrupt-esc")];
    expect(record(payloads).outcomes).toEqual([{ id: "a", status: "interrupted" }]);
  });
});

describe("refusals are credited", () => {
  const push = bash("a", "git push --force");
  const at = (stage: PolicyRule["stage"]) => [{ id: "git-force-push", stage }];
  const DENIED = "Permission to use Bash with command git push --force has been denied.";
  const rule = "git-force-push";

  test.each([
    [
      "a block",
      "block",
      [push, batchOf(push, "PreToolUse:Bash hook error: no")],
      { refusedBy: "rule", rule },
    ],
    [
      "an ask with nobody there",
      "ask",
      [push, batchOf(push, "The reason")],
      { refusedBy: "unattended", rule },
    ],
    [
      "an ask turned down",
      "ask",
      [push, fixture("Interrupt-prompt-rejected")],
      { refusedBy: "person", rule },
    ],
    ["the team's own native entry", "log", [push, batchOf(push, DENIED)], { refusedBy: "native" }],
    [
      "our entry on a dry run",
      "block",
      [batchOf(bash("a", "git push --force --dry-run"), DENIED)],
      { refusedBy: "native", rule },
    ],
    [
      "any unanswered prompt",
      "off",
      [push, promptFor(push), batchOf(push, "Needs a yes")],
      { refusedBy: "unattended" },
    ],
  ] as const)("for %s", (_, stage, payloads, expected) => {
    expect(record([...payloads], at(stage)).outcomes).toEqual([{ id: "a", status: "refused", ...expected }]);
  });

  test("for a native path entry, which fires no PreToolUse", () => {
    const rules: PolicyRule[] = [{ id: "manifest", stage: "block", write: "package.json" }];
    const { outcomes } = record([fixture("PostToolBatch-native-edit-denial")], rules);
    expect(outcomes).toMatchObject([{ refusedBy: "native", rule: "manifest" }]);
  });
});

describe("what is kept", () => {
  test.each([
    ["Read", { file_path: "/home/dev/shop/src/a.js" }, "src/a.js"],
    ["Read", { file_path: "/home/dev/notes.txt" }, "~/notes.txt"],
    ["WebFetch", { url: "https://example.com/private?q=1" }, "example.com"],
    ["WebSearch", { query: "private" }, undefined],
    ["Agent", { subagent_type: "reviewer", prompt: "private" }, "reviewer"],
    ["Bash", { command: "ls /home/dev/shop/src /home/dev/x /home/devon" }, "ls $REPO/src ~/x /home/devon"],
  ])("of %s %j", (tool_name, tool_input, target) => {
    const [event] = record([fixture("PreToolUse-bash", { tool_name, tool_input })]).events;
    expect(event!.call!.target).toBe(target);
    expect(JSON.stringify(event)).not.toMatch(/private|\/home\/dev\//);
  });

  test("a Windows payload gives the same event as its POSIX twin", () => {
    const rules: PolicyRule[] = [{ id: "generated", stage: "block", write: "src/generated/**" }];
    const write = (cwd: string, file_path: string) => [
      fixture("PreToolUse-write", { cwd, tool_input: { file_path } }),
    ];
    const windows = { root: "C:\\Users\\dev\\shop", cwd: "", home: "C:\\Users\\dev" };
    const twin = record(
      write("c:\\users\\dev\\shop\\src", "C:\\Users\\dev\\shop\\src\\generated\\a.ts"),
      rules,
      windows,
    );
    expect(twin).toEqual(record(write("/home/dev/shop/src", "/home/dev/shop/src/generated/a.ts"), rules));
    expect(twin.verdict!.stage).toBe("block");
  });

  test("any value in any field still gives valid events", () => {
    const fields = [...new Set(NAMES.flatMap((name) => Object.keys(fixture(name))))].filter(
      (field) => field !== "session_id" && field !== "hook_event_name",
    );
    const value = fc.oneof(fc.jsonValue(), fc.string({ unit: "binary", minLength: 1100, maxLength: 1200 }));
    fc.assert(
      fc.property(
        fc.constantFrom(...NAMES),
        fc.dictionary(fc.constantFrom(...fields), value),
        (name, changes) => {
          expect(() => record([fixture(name, changes)])).not.toThrow();
        },
      ),
      { seed: 1, numRuns: 300 },
    );
  });
});

describe("answers", () => {
  const answerAt = (stage: PolicyRule["stage"]) =>
    answerFor(
      record(
        [bash("a", "npm install x")],
        [{ id: "pnpm", stage, command: "npm install *", message: "We use pnpm.", instead: "pnpm add" }],
      ).verdict!,
    );

  test("say nothing at off and log", () => {
    expect([answerAt("off"), answerAt("log")]).toEqual([undefined, undefined]);
  });

  test("advise both person and model at warn, and decide nothing", () => {
    const advice = "Hookline warns about `npm install x` (rule pnpm). We use pnpm. Instead: pnpm add";
    expect(answerAt("warn")).toEqual({
      systemMessage: advice,
      hookSpecificOutput: { hookEventName: "PreToolUse", additionalContext: advice },
    });
  });

  test.each([
    ["ask", "ask"],
    ["block", "deny"],
  ] as const)("at %s decide %s, with the reason", (stage, decision) => {
    expect(answerAt(stage)!.hookSpecificOutput).toEqual({
      hookEventName: "PreToolUse",
      permissionDecision: decision,
      permissionDecisionReason: expect.stringContaining("We use pnpm. Instead: pnpm add"),
    });
  });
});
