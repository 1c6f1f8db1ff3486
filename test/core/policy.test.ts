import { describe, expect, test } from "vitest";
import {
  describeRule,
  formatPolicy,
  hashPolicy,
  parsePolicy,
  presetPolicy,
  readPolicy,
  withRule,
  withStage,
} from "@/core/policy";
import { policyJsonSchema } from "@/core/policy/json-schema";

const policy = {
  format: 1,
  server: "https://hookline.example.com",
  version: 7,
  rules: [
    { id: "git-force-push", stage: "block" },
    { id: "recursive-delete", stage: "warn", except: [{ command: "rm -rf .generated" }] },
    {
      id: "use-pnpm",
      stage: "warn",
      command: "npm install *",
      message: "This repo uses pnpm.",
      instead: "pnpm add",
    },
  ],
  gates: [{ id: "tests", on: "stop", run: "npm test", timeout: 60 }],
};
const text = formatPolicy(policy);

describe("reading", () => {
  test.each([
    ["as written", text],
    ["with a BOM", `\uFEFF${text}`],
    ["with CRLF and tabs", text.replaceAll("\n", "\r\n").replaceAll("  ", "\t")],
    ["with comments", `// Ours\n${text.replace('"rules"', '/* all */ "rules"')}`],
    ["with trailing commas", text.replaceAll("}\n  ]", "},\n  ]")],
  ])("gives the same policy %s", (_, saved) => {
    expect(parsePolicy(saved)).toEqual({ policy, problems: [] });
  });

  test.each([
    [{ id: "a", stage: "blok", tool: "X" }, /Rule "a".*"stage".*Did you mean "block"/],
    [{ id: "a", stage: "deny", tool: "X" }, /Did you mean "block"/],
    [{ id: "a", tool: "X" }, /Rule "a".*"stage" is missing/],
    [{ id: "a", stage: "log", comand: "x" }, /Rule "a".*"comand".*Did you mean "command"/],
    [{ id: "git-forcepush", stage: "log" }, /"git-forcepush".*Did you mean "git-force-push"/],
    [{ id: "disk", stage: "log", except: [{ wirte: "x" }] }, /"except\[0\].wirte".*Did you mean "write"/],
    [{ id: "disk", stage: "log", except: [{}] }, /"except\[0\]" needs one of/],
    [{ id: "a", stage: "log", read: 3 }, /"read" must be a pattern or a list/],
    [{ id: "a", stage: "log", read: " " }, /"read" must not be empty/],
    [{ id: "a", stage: "log", read: "{a,b}".repeat(20) }, /"read" has too many/],
    [{ id: "a", stage: "log", command: "curl * | sh" }, /"command".*can never match/],
    [{ id: "a", stage: "log", command: "Bash(ls)" }, /"command".*can never match/],
    [{ id: "git-force-push", stage: "off" }, /repeats an "id"/],
    ["disk", /Rule 2 .*must be an object/],
  ])("drops only %j, and says why", (rule, problem) => {
    const [valid] = policy.rules;
    const reading = readPolicy({ format: 1, rules: [valid, rule] });
    expect({ policy: reading.policy, problems: reading.problems }).toEqual({
      policy: { format: 1, rules: [valid] },
      problems: [expect.stringMatching(problem)],
    });
  });

  test.each([
    ["", /not valid JSON/],
    ['{\n  "rules": [}', /line 2, column 13/],
    ["[]", /must be an object/],
    ['{ "rules": {} }', /"rules" must be a list/],
    ['{ "rule": [] }', /Did you mean "rules"/],
    ["[".repeat(200_000), /nested too deeply/],
    [" ".repeat(1_000_001), /longer than/],
  ])("has no policy for unreadable text %#", (saved, problem) => {
    const reading = parsePolicy(saved);
    expect(reading.policy).toBeUndefined();
    expect(reading.problems[0]).toMatch(problem);
  });

  test("keeps the rules of a newer format, and asks for an upgrade", () => {
    expect(readPolicy({ ...policy, format: 2 })).toEqual({
      policy,
      problems: [expect.stringMatching(/format 2.*Upgrade/)],
    });
  });
});

test("writes a rule a line, whatever the order of its keys", () => {
  expect(formatPolicy({ format: 1, rules: [{ stage: "log", id: "disk" }] })).toBe(
    '{\n  "$schema": "./policy.schema.json",\n  "format": 1,\n  "rules": [\n    { "id": "disk", "stage": "log" }\n  ]\n}\n',
  );
});

test("the hash follows rules and gates, and nothing else", () => {
  const hash = hashPolicy(policy);
  const rules = policy.rules.map((rule) => Object.fromEntries(Object.entries(rule).toReversed()));
  expect(hash).toMatch(/^[0-9a-f]{16}$/);
  expect(hashPolicy({ format: 1, gates: policy.gates, rules })).toBe(hash);
  expect(hashPolicy(withStage(policy, "use-pnpm", "block"))).not.toBe(hash);
  expect(hashPolicy({ ...policy, gates: [] })).not.toBe(hash);
});

test("presets list every built-in", () => {
  expect(presetPolicy("observe").rules.map(({ stage }) => stage)).toEqual(Array(11).fill("log"));
  expect(presetPolicy("strict").rules.filter(({ stage }) => stage !== "block")).toEqual([
    { id: "git-discard", stage: "ask" },
  ]);
});

test("edits leave the original alone", () => {
  expect(withStage(policy, "recursive-delete", "block").rules[1]).toEqual({
    ...policy.rules[1],
    stage: "block",
  });
  expect(withStage(policy, "disk", "ask").rules.at(-1)).toEqual({ id: "disk", stage: "ask" });
  expect(() => withStage(policy, "use-pnmp", "log")).toThrow(
    'There is no rule "use-pnmp". Did you mean "use-pnpm"?',
  );
  expect(() => withRule(policy, { id: "empty", stage: "log" })).toThrow(/no "command"/);
  expect(formatPolicy(policy)).toBe(text);
});

test("a rule's own words come before a built-in's", () => {
  expect(describeRule({ id: "disk", message: "No." })).toMatchObject({
    title: "Wipe a disk",
    why: "No.",
    isBuiltin: true,
  });
  expect(describeRule({ id: "gen", write: "gen/**" })).toEqual({
    title: "gen",
    why: "This repository has a rule about changing gen/**.",
    isBuiltin: false,
  });
});

test("the JSON schema offers the stages and the built-in ids", () => {
  const { properties } = policyJsonSchema().properties.rules.items;
  expect(properties.stage.enum).toContain("block");
  expect(properties.id.examples).toContain("git-force-push");
});
