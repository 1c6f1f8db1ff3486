import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import {
  countFindings,
  excerptForModel,
  readFindings,
  readRun,
  summariseTurn,
  withWords,
} from "@/core/gates";
import { detectGates } from "@/core/gates/detect-gates";
import { fallBack, type Gate, readGate, readPolicy } from "@/core/policy";
import { compileSettings } from "@/core/settings";

const place = { root: "/home/dev/shop", cwd: "/home/dev/shop", home: "/home/dev" };
const stop: Gate = { id: "g", on: "stop", run: "./verify" };

test.for([
  [{ on: "stopp" }, 'Did you mean "stop"?'],
  [{ stage: "ask" }, '"stage" must be one of off, log, warn, block'],
  [{ run: undefined }, 'exactly one of "run", "prompt".'],
  [{ prompt: "Done?" }, "exactly one of"],
  [{ timeot: 5 }, 'Did you mean "timeout"?'],
  [{ timeout: 60_000 }, "from 1 to 3600"],
  [{ tries: 8 }, "from 1 to 7"],
  [{ cwd: "../other" }, "from the repository's root"],
  [{ cwd: "/etc" }, "from the repository's root"],
  [{ files: "!dist/**" }, '"files" "!dist/**" can never match'],
  [{ agent: "reviewer" }, '"agent" is only for gates on subagent-stop'],
  [{ on: "subagent-stop", run: undefined, review: true }, '"review" needs "agent"'],
  [{ run: "prettier $CLAUDE_FILE_PATHS" }, 'Write "$FILE"'],
  [{ run: undefined, prompt: "Done?", stage: "log" }, "cannot be log"],
  [{ run: undefined, prompt: "Done?", files: "src/**" }, 'cannot apply "files"'],
] as const)("a gate with %j is a mistake", ([fields, advice]) => {
  expect(readGate({ ...stop, ...fields })).toContain(advice);
});

test("a typo in a gate costs no other, and keeps its last good version", () => {
  const other = { ...stop, id: "other" };
  const reading = readPolicy({ rules: [], gates: [{ ...stop, on: "sotp" }, other] });
  expect(fallBack(reading, { format: 1, rules: [], gates: [stop] }).policy?.gates).toEqual([other, stop]);
});

test("each exported timeout allows for its gates, and only a repository's own settings name them", () => {
  const gates: Gate[] = [
    { ...stop, timeout: 100 },
    { ...stop, id: "off", stage: "off" },
    { id: "edit", on: "edit", run: "true", stage: "block" },
    { id: "asked", on: "stop", prompt: "Done?" },
  ];
  const policy = { format: 1 as const, rules: [], gates };
  const { hooks } = compileSettings(policy);
  expect(hooks.Stop).toMatchObject([
    { hooks: [{ timeout: 144, statusMessage: "Running g" }] },
    { hooks: [{ type: "prompt" }] },
  ]);
  expect(["PostToolUse", "PreToolUse"].map((event) => hooks[event]![0]!.hooks[0]!.timeout)).toEqual([42, 10]);
  expect(compileSettings(policy, "user").hooks.Stop).toMatchObject([{ hooks: [{ timeout: 3610 }] }]);
  expect(compileSettings(policy, "managed").hooks.Stop).toBeUndefined();
});

test.for([
  ["Critical: a\n- **Warning:** b\n3. [suggestion] c\n🔴 CRITICAL - d", [2, 1, 1]],
  [
    "## Critical issues (must fix)\n- a\n  - detail\n- b\n\n## Warnings\nNone.\n\n## Suggestions\n1. c\n\n## Summary\n- fine",
    [2, 0, 1],
  ],
  ["**Critical:**\n- a\n\n**What is good:**\n- tests", [1, 0, 0]],
  [
    "## Critical\n### 1. Injection\n- Line: 4\n- Fix: bind it\n### 2. Leak\nText.\n## Warnings\n### Slow",
    [2, 1, 0],
  ],
  ["### Critical\nThe token is logged in auth.ts:4.", [1, 0, 0]],
  ["### Critical: injection in db.ts:4\n- Fix: bind it", [1, 0, 0]],
  ["| Critical | a.ts:1 | leaks |\n| Warning | b.ts:2 | slow |", [1, 1, 0]],
  ["Critical: No check of the owner in a.ts:9", [1, 0, 0]],
  ["Critical: None of the inputs is checked", [1, 0, 0]],
  ["Critical: none\nWarnings: 0\nSuggestions: N/A", [0, 0, 0]],
  ["## Critical\nNo critical issues found.\n## Warnings\n- None found", [0, 0, 0]],
  ["Critical: 0, Warnings: 2, Suggestions: 1", [0, 0, 0]],
  ["No critical findings. The critical path is fine.\nCritical sections are locked.", [0, 0, 0]],
  ["```\nCRITICAL: a line of a log\n```", [0, 0, 0]],
] as const)("reads the review %j", ([review, counts]) => {
  expect(Object.values(countFindings(readFindings(review)))).toEqual(counts);
});

test.for([
  [127, "bash: line 1: ruff: command not found", "missing"],
  [1, 'npm error Missing script: "lint"', "missing"],
  [1, 'npm error npx canceled due to missing packages and no YES option: ["prettier@3.0.0"]', "missing"],
  [1, "/usr/bin/python3: No module named ruff", "missing"],
  [2, "make: *** No rule to make target 'lint'.  Stop.", "missing"],
  [2, "make: *** No rule to make target 'a.c', needed by 'a.o'.  Stop.", "failed"],
  [1, "ModuleNotFoundError: No module named 'cart'", "failed"],
  [1, "Error: Cannot find module './cart'", "failed"],
  [139, "", "failed"],
  [undefined, "Error: half way", "timeout"],
] as const)("exit code %s with %j is %s", ([exitCode, output, result]) => {
  expect(readRun(stop, { exitCode, output, durationMs: 1 }, place).result).toBe(result);
});

test("whatever check a failure is counted as, the gate's next pass includes it", () => {
  for (const run of [
    "./verify",
    "npm test",
    "npm run lint && npm test",
    "npm test && ./verify",
    'eslint "$FILE"',
  ]) {
    const runsAt = (exitCode: number) =>
      readRun({ ...stop, run }, { exitCode, output: "", durationMs: 1 }, place, undefined, "a'b.ts").runs!;
    const failed = runsAt(1).filter(({ result }) => result === "failed");
    expect(failed.length, run).toBe(1);
    expect(runsAt(0), run).toContainEqual({ ...failed[0], result: "passed" });
  }
});

test("the excerpt of a long output names the test, the file and the line", () => {
  const noise = (from: number) => Array.from({ length: 2000 }, (_, index) => ` ✓ test ${from + index}`);
  const failure = [
    " FAIL  src/cart.test.ts > adds up",
    "AssertionError: expected 3 to be 2",
    "    at total (/home/dev/shop/src/cart.ts:12:5)",
    "    at run (/home/dev/shop/node_modules/vitest/run.js:1:1)",
  ];
  const excerpt = excerptForModel(
    [...noise(0), ...failure, ...noise(2000), "Tests  1 failed"].join("\n"),
    place,
  );
  expect(excerpt).toMatch(
    /^ FAIL {2}src\/cart.test.ts > adds up\nAssertionError.*\n +at total \(src\/cart.ts:12:5\)\n…\n[^]*1 failed$/,
  );
});

test("a real tool's failure keeps a file and line when it is buried in other output", () => {
  const POSITION = /\.(?:js|ts|py|go|rs|java|c|rb)(?::\d+|\(\d+,|", line \d+)/;
  const noise = "One more step is fine.\n".repeat(100);
  const outputs = [1, 2, 3]
    .flatMap((part) => readFileSync(`test/fixtures/blame-${part}.jsonl`, "utf8").trim().split("\n"))
    .flatMap((line) => JSON.parse(line).steps)
    .filter(({ exit, output }) => exit && POSITION.test(output.replace(/.*node_modules.*/g, "")))
    .map(({ output }) => output as string);
  expect(outputs.length).toBeGreaterThan(250);
  for (const output of outputs)
    expect(excerptForModel(`${noise}${output}\n${noise}`, place)).toMatch(POSITION);
});

test("of a failure on hundreds of files, the first are told whole and the rest are counted", () => {
  const holds = Array.from({ length: 500 }, (_, index) => `Gate lint failed on "src/${index}.ts": no total.`);
  const { reason, systemMessage } = withWords(undefined, "Stop", {
    holds,
    context: [],
    notices: holds,
  }) as any;
  for (const text of [reason, systemMessage])
    expect(text.split(/\n+/)).toEqual([...holds.slice(0, 20), "Hookline left out 480 more like these."]);
});

test("no output or review makes the model's text longer than its bound", () => {
  const line = fc.oneof(
    fc.string({ unit: "binary", maxLength: 40 }),
    fc.constantFrom("Error: a.ts:1:1", "Critical: x", "## Warning", "x ".repeat(3000)),
  );
  fc.assert(
    fc.property(fc.array(line, { maxLength: 300, size: "max" }), (lines) => {
      const excerpt = excerptForModel(lines.join("\n"), place);
      expect(excerpt.length).toBeLessThanOrEqual(3000);
      const holds = [...Array(20).fill(excerpt), ...readFindings(lines.join("\n")).critical];
      expect(
        (withWords(undefined, "Stop", { holds, context: [], notices: [] }) as any).reason?.length ?? 0,
      ).toBeLessThanOrEqual(9000);
    }),
    { seed: 6, numRuns: 25 },
  );
});

test.for([
  [{}, []],
  [
    {
      "package.json":
        '{"scripts":{"test":"echo \\"Error: no test specified\\" && exit 1","lint":"x --watch"}}',
    },
    [],
  ],
  [
    {
      "package.json": '{"devDependencies":{"prettier":"3"},"scripts":{"type-check":"tsc","build":"x"}}',
      "pnpm-lock.yaml": "",
      "eslint.config.js": "",
    },
    [
      'pnpm exec prettier --write --ignore-unknown "$FILE"',
      'pnpm exec eslint "$FILE"',
      "pnpm run type-check",
      "pnpm run build",
    ],
  ],
  [{ "biome.json": "" }, ['npx --no-install biome check --write --no-errors-on-unmatched "$FILE"']],
  [
    { "pyproject.toml": "[tool.ruff]", "uv.lock": "" },
    ['uv run ruff format --force-exclude "$FILE"', 'uv run ruff check --force-exclude "$FILE"'],
  ],
  [{ "pyproject.toml": "[tool.black]" }, ['black --quiet "$FILE"']],
  [{ "pyproject.toml": '[tool.isort]\nprofile = "black"' }, []],
  [
    { "go.mod": "", "Cargo.toml": 'edition = "2024"' },
    ['gofmt -w "$FILE"', 'rustfmt --edition 2024 "$FILE"'],
  ],
] as [Record<string, string>, string[]][])("detects the tools in %j", ([files, commands]) => {
  const gates = detectGates({ names: Object.keys(files), read: (name) => files[name] });
  expect(gates.map(({ run }) => run)).toEqual(commands);
  expect(gates.map(readGate)).toEqual(gates);
});

test("a summary prices each message once, at the price of its day", () => {
  const tokens = { input: 1_000_000, output: 100_000, cacheWrite5m: 0, cacheWrite1h: 0, cacheRead: 0 };
  const usage: any = { id: "a", kind: "usage", at: Date.UTC(2027, 0, 4), model: "made-up-20270101", tokens };
  const price = (fromDay: string, input: number) => ({
    ...tokens,
    model: "made-up",
    fromDay,
    input,
    output: 10,
  });
  const prices = [price("2027-02-01", 100), price("2027-01-01", 2), price("2026-01-01", 50)];
  expect(summariseTurn({ events: [usage, usage], changedPaths: [], risks: [], prices })).toContain(
    "Tokens: 1,100,000, about $3.00",
  );
});
