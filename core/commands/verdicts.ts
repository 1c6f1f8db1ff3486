import type { Run } from "../events/schema";

type Kind = NonNullable<Run["check"]>["kind"];

/** How one tool says that it failed or passed. */
interface Wording {
  /** The families that print this themselves. A script may print any tool's. */
  tools: RegExp;
  kinds: string;
  failed: RegExp;
  passed?: RegExp;
}

const WORDINGS: Wording[] = [
  {
    tools: /^(?:jest|vitest|mocha|node|playwright|bun|deno|tap|ava)/,
    kinds: "test",
    failed:
      /^ *(?:Tests?|Test (?:Suites|Files)):? +[1-9]\d* failed|^ *FAIL +\S+\.\w|^ *❯ \S+ \(.*\d failed|^[#ℹ] fail [1-9]|^ *not ok \d+ (?!.*# TODO)|^✖ failing tests|^ *[✖×✕] .*\dms\)?$|^ +[1-9]\d* (?:failing|failed|fail)$|^ +Errors +[1-9]|^ +● .+ › |^Jest: .*threshold/m,
    passed:
      /^ *(?:Tests|Test Suites|Test Files):? +(?:\d+ \w+, )*[1-9]\d* passed|^[#ℹ] fail 0|^ +[1-9]\d* (?:passing|passed) \(|^ 0 fail$/m,
  },
  {
    tools: /pytest|unittest|^python|^tox|^nox|^manage/,
    kinds: "test",
    failed:
      /^(?:=+ )?(?:\d+ \w+, )*[1-9]\d* (?:failed|errors?)(?:, \d+ \w+)* in \d|^(?:FAILED|ERROR) \S+\.py\b|^=+ (?:FAILURES|ERRORS) =|^\S+\.py::\S+ (?:FAILED|ERROR)|^FAILED \((?:failures|errors)=|^E {3}|^ImportError while loading conftest/m,
    passed: /^(?:=+ )?[1-9]\d* passed\b.* in \d|^OK(?: \(.*\))?$/m,
  },
  {
    tools: /^go test|^gotestsum/,
    kinds: "test",
    failed: /^ *--- FAIL|^FAIL(?:\t|$)|^panic: /m,
    passed: /^ok +\t?\S+\s+(?:\d|\(cached)/m,
  },
  { tools: /^(?:go |golangci|staticcheck)/, kinds: "build lint", failed: /^(?:vet: )?\S+\.go:\d+:\d+: /m },
  {
    tools: /^cargo (?:test|nextest)/,
    kinds: "test",
    failed: /^test result: FAILED|^test \S+ \.\.\. FAILED|^error: (?:doc)?test (?:run )?failed/m,
    passed: /^test result: ok/m,
  },
  {
    tools: /^cargo |^rustc/,
    kinds: "build types lint",
    failed: /^error\[E\d+\]|^error: (?:could not compile|aborting)|^error: .*\n +--> |^Diff in /m,
  },
  {
    tools: /^cargo (?:build|check|clippy)/,
    kinds: "build types lint",
    failed: /^error: failed to /m,
    passed: /^ +Finished /m,
  },
  {
    tools: /tsc$|^tsgo|^next/,
    kinds: "types build",
    failed: /\berror TS\d+: |^Found [1-9]\d* errors? in (?:the same|\S+:\d|\d+ files\.)|^Type error: /m,
  },
  {
    tools: /mypy|pyright/,
    kinds: "types",
    failed: /^\S+\.pyi?:\d+(?::\d+)?(?::| -) error: |^Found \d+ errors? in \d+ files? \(/m,
    passed: /^Success: no issues found|^0 errors, /m,
  },
  {
    tools: /^(?:eslint|stylelint|oxlint|next)/,
    kinds: "lint",
    failed:
      /^ +\d+:\d+ +error |^✖ \d+ problems? \([1-9]|^ESLint found too many warnings|^Found \d+ warnings? and [1-9]/m,
    passed: /^✖ \d+ problems? \(0 errors|^Found \d+ warnings? and 0 errors/m,
  },
  {
    tools: /^(?:ruff(?: check)?|flake8|pylint)$/,
    kinds: "lint",
    failed:
      /^Found \d+ errors?(?:\.$| \(\d+ fixed, [1-9])|^\S+\.py:\d+:\d+: [A-Z]+\d+|^[A-Z]{1,4}\d{3,4} .*\n +--> /m,
    passed: /^All checks passed!|^Found \d+ errors? \(\d+ fixed, 0 remaining/m,
  },
  {
    tools: /^(?:prettier|black|ruff format)/,
    kinds: "lint",
    failed: /^\[warn\] Code style issues|^\[error\] \S+: SyntaxError|would be reformatted|^Would reformat: /m,
    passed: /^All matched files use Prettier|^\d+ files? (?:already formatted|would be left unchanged)/m,
  },
  {
    tools: /^(?:gcc|g\+\+|cc|clang|javac)/,
    kinds: "build",
    failed:
      /^\S+\.(?:[ch](?:pp|c)?|java):\d+(?::\d+)?: (?:fatal )?error: |^collect2: error|^\d+ errors?(?: generated\.)?$/m,
  },
  {
    tools: /^(?:mvn|gradle)/,
    kinds: "build test",
    failed: /\bBUILD FAIL(?:URE|ED)|^\[ERROR\] /m,
    passed: /\bBUILD SUCCESS/,
  },
  {
    tools: /^(?:vite|next|webpack)\b/,
    kinds: "build",
    failed: /^error during build|^Failed to compile|compiled with \d+ error/m,
    passed: /^✓ built in|[Cc]ompiled successfully/m,
  },
  {
    tools: /^(?:rspec|rails|rake)/,
    kinds: "test",
    failed: /^\d+ (?:examples?|runs).* [1-9]\d* (?:failure|error)/m,
    passed: /^\d+ (?:examples?|runs).* 0 failures/m,
  },
  {
    tools: /^dotnet/,
    kinds: "build test",
    failed: /^Failed! |^Build FAILED|: error CS\d+/m,
    passed: /^Passed! |^Build succeeded/m,
  },
];

/** A script runner's own word that its script failed. */
const SCRIPT_FAILED =
  /^make(?:\[\d+\])?: \*\*\* .*Error \d|^npm (?:error|ERR!) (?:Lifecycle script|code ELIFECYCLE|Test failed)|ELIFECYCLE|ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL|^error Command failed with exit code|^error: Recipe .* failed/m;

/** A test may print these and pass, so they count only where a filter has cut the summary off. */
const FAILED_ASSERTION =
  /^ *AssertionError\b|'ERR_ASSERTION'|^ +at TestContext\.|^ +expect\(received\)|^ +● (?!Console)/m;

/** The check never got to look at the code. */
const DID_NOT_RUN =
  /^(?:\S*sh|make): .*(?:not found|Permission denied)$|Missing script: |No rule to make target ['`][\w-]+'\. |^No test(?:s| files) found|no tests ran in |^ERROR: (?:file or directory )?not found|: error: unrecognized arguments|^\S*python[\d.]*: No module named|could not determine executable to run|^error: (?:no such command|unexpected argument|could not find `Cargo)|^go: (?:cannot find main module|go\.mod file not found)|^error TS(?:5023|5057|5058)|Could not read package\.json|^Could not find '|No files matching the pattern|CACError: Unknown option/m;

export const didNotRun = (output: string) => DID_NOT_RUN.test(output);

/** These print nothing when all is well. */
export function isQuiet(family: string, kind: Kind): boolean {
  const own = WORDINGS.filter(({ tools }) => tools.test(family));
  return (
    kind !== "test" &&
    (own.length === 0 || /eslint|flake8/.test(family) || own.every(({ passed }) => !passed))
  );
}

/**
 * What output says of one check. A script is judged by the tools of its own kind, and by any tool's failure if
 * it `isAlone` in its line.
 */
export function readVerdict(output: string, family: string, kind: Kind, isAlone: boolean): Run["result"] {
  const own = WORDINGS.filter(({ tools }) => tools.test(family));
  const isScript = own.length === 0;
  const fitting = isScript ? WORDINGS.filter(({ kinds }) => kinds.includes(kind)) : own;
  if ((isScript && isAlone ? WORDINGS : fitting).some(({ failed }) => failed.test(output))) return "failed";
  if (isScript && isAlone && SCRIPT_FAILED.test(output)) return "failed";
  if (fitting.some(({ passed }) => passed?.test(output))) return "passed";
  return kind === "test" && FAILED_ASSERTION.test(output) ? "failed" : undefined;
}
