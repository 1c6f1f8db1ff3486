/** A line of a failed command's output that may be about the failure. */
export interface FailingLine {
  text: string;
  /** It reports an error, so a path on it counts even without a position. */
  isError: boolean;
  /** It says what went wrong in words, and holds no source. */
  isQuotable: boolean;
}

const anyOf = (...patterns: RegExp[]) => new RegExp(patterns.map(({ source }) => source).join("|"));

const PASSING = anyOf(
  /^\s*(?:ok\b|[✓✔√↓○﹣]|PASS\b|--- (?:PASS|SKIP)|=== RUN|# Subtest)/,
  /\b(?:PASSED|SKIPPED|XFAIL)\b|\.\.\. (?:ok|ignored)$/,
  /^\S+\.py [.sx]+ *(?:\[ *\d+%\])?$/, // pytest's progress
  /^\s*(?:Compiling|Checking|Running|Finished) /,
);

const SOURCE_FRAME = anyOf(
  /^\s*(?:[>❯] *)?\d* *[|│]/, // Jest, Vitest, rustc, gcc, ruff
  /^\d+ {2,}\S|^\d+ (?:import|export|const|let|function) /, // tsc --pretty
  /^>/, // pytest's failing statement, and npm's echo of a script
  /^\s*[+-] /, // diffs
  /^\s*(?:throw|raise|return|import|from|const|let|var|if|assert|except|with|def|class) /,
  /[;{]$/,
);

/** Starts what a test printed, which may hold errors that it expected. Only the runner's next heading ends it. */
const PRINTED = /^\s*(?:● Console|console\.(?:log|info|warn|error|debug))$|^std(?:out|err) \| |^-+ Captured /;
const RUNNER_HEADING =
  /^\s*(?:● (?!Console)|FAIL(?:ED)? |PASS |[✓×] |❯ \S+ \(|⎯|Test (?:Suites|Files))|^(?:___|===)/;

/** Starts a passage that fails nothing, such as a warning. */
const ASIDE = anyOf(
  /^warning(?:\[\w+\])?:|^\[WARN(?:ING)?\]|:\d+(?::\d+)?: (?:warning|\w*Warning):/,
  /^=+ (?:warnings summary|slowest|tests coverage)|^-+ coverage:/,
);

/** The words that a tool heads an error with. */
const ERROR = anyOf(
  /^\s*(?:not ok\b|[✖✗✕×●]|FAIL(?:ED)?\b|ERROR\b|\[ERROR\]|--- FAIL|panic:|E {2,})/,
  /^\s*(?:Uncaught )?(?:[\w.]{0,80}(?:Error|Exception)|error|fatal)(?: ?\[\w+\])?: +(?![|>]-?$)/,
  /(?::\d+|\(\d+,\d+\))(?::| -) (?:fatal )?error\b|^\s+\d+:\d+ +error /, // Compilers, mypy, tsc, ESLint
  /^\S+:\d+:\d+: (?!warning|note)|^\s+\w+_test\.go:\d+: |^[A-Z]{1,4}\d{3,4} |panicked at /, // go, ruff, cargo
  /: (?:command not found|not found|No such file or directory|Permission denied)$|^Command timed out/,
  /^npm (?:error|ERR!) (?!A complete log|$)|^\s*ERR_PNPM_|^make(?:\[\d+\])?: \*\*\*/,
);

/** Names a failing file and says nothing else. */
const FILE_REPORT =
  /^\s*❯ \S+ \(.*failed|^\S+\.py [.sx]*[FE]|^_+ ERROR collecting |^Would reformat: |^\[warn\] \S+$|^\[error\] \S+: |^Diff in /;

/** Ends an aside without being an error itself. */
const SECTION = /^=+ (?:FAILURES|ERRORS|short test summary)|^⎯+ (?:Failed|Unhandled)/;

/** Leaves out what passed, warnings, what tests printed and source frames. */
export function readFailingLines(lines: string[]): FailingLine[] {
  const failing: FailingLine[] = [];
  let isAside = false;
  let isPrinted = false;
  /** `go test -v` prints a test's log before it says whether the test passed. */
  let goTestStart: number | undefined;
  const doWarningsFail = lines.some((line) => line.startsWith("ESLint found too many warnings"));
  /** ESLint prints a file's path alone, and then its errors and warnings. */
  let heading: string | undefined;

  for (const text of lines) {
    isPrinted = PRINTED.test(text) || (isPrinted && !RUNNER_HEADING.test(text));
    if (isPrinted) continue;
    if (/^\s*--- (?:PASS|SKIP)/.test(text)) failing.length = goTestStart ?? failing.length;
    if (/^\s*(?:=== RUN|--- )/.test(text))
      goTestStart = text.includes("=== RUN") ? failing.length : undefined;

    const isError = ERROR.test(text) || (doWarningsFail && /^\s+\d+:\d+ +warning /.test(text));
    if (ASIDE.test(text)) isAside = true;
    else if (isError || SECTION.test(text) || FILE_REPORT.test(text)) isAside = false;
    if (
      isAside ||
      /:\d+: note:|^In file included from |^ +from \S+:\d+[:,]$/.test(text) ||
      (!isError && (PASSING.test(text) || SOURCE_FRAME.test(text)))
    )
      continue;

    if (/^(?:\/|[A-Za-z]:\\).*\.\w+$/.test(text)) heading = text;
    else if (!/^\s+\d+:\d+ /.test(text)) heading = undefined;
    else if (isError && heading) failing.push({ text: heading, isError, isQuotable: false });
    failing.push({ text, isError: isError || FILE_REPORT.test(text), isQuotable: isError });
  }
  return failing;
}
