import type { Call } from "../calls";
import { readEndedLine, spellCommand } from "../commands";
import { type Outcome, type Run } from "../events/schema";
import type { Policy } from "../policy";
import { compileRulePattern } from "../policy/command-pattern";
import { compileTeamPatterns } from "../redaction";
import { type Command, isAmong } from "../shell";
import type { Ending } from "./endings";
import { FailureOutput } from "./failure-output";

/** What a call's ending says of the commands in it: their results, their edits, and the errors of a failure. */
export function readShellEnding(
  call: Call,
  { outcome, output }: Ending,
  policy: Policy | undefined,
): { runs: Run[]; learned: Partial<Outcome> } {
  if (call.commands.length === 0 && outcome.status !== "failed") return { runs: [], learned: {} };
  const { status, errorClass } = outcome;
  // A command that timed out, or never started, has shown nothing about the code.
  const ending = (status === "ok" || status === "failed") && !errorClass ? status : undefined;
  let read: FailureOutput | undefined;
  const readOutput = () => (read ??= new FailureOutput(output ?? "", call.place));
  const patterns = policy?.checks?.flatMap(compileRulePattern) ?? [];

  const { runs, edits } = readEndedLine(call, ending, {
    isTeamCheck: (command: Command) => patterns.some((pattern) => pattern.matches(spellCommand(command))),
    readOutput:
      output === undefined
        ? undefined
        : () => ({
            text: readOutput().text,
            namePaths: (failed) => readOutput().namePaths(listFolders(failed)),
          }),
  });
  const failed = runs.filter(({ check, result }) => check && result === "failed");
  // Of a line that succeeded, nothing is kept unless a check in it failed.
  const errors =
    status === "failed" || failed.length > 0
      ? readOutput().read(listFolders([...failed, ...runs]), compileTeamPatterns(policy?.redact))
      : {};
  if (errors.excerpt && showsFiles(call, runs))
    errors.excerpt = errors.excerpt.match(PRINTERS_OWN_ERROR)?.join("\n");
  return { runs, learned: { ...errors, ...edits } };
}

const PRINTERS = "cat tac nl head tail less more bat sed awk cut sort grep rg jq yq diff";
const PRINTERS_OWN_ERROR = new RegExp(`^(?:${PRINTERS.replaceAll(" ", "|")}|fatal): .*`, "gm");

/** A file's lines cannot be told from errors in the same output. One that the line wrote holds its own output. */
function showsFiles({ touches, writes }: Call, runs: Run[]): boolean {
  return (
    runs.some(({ family }) => /^git (?:diff|show)$/.test(family)) ||
    touches.some(
      ({ effect, command, path }) =>
        effect === "read" && isAmong(command?.program, PRINTERS) && !writes.includes(path),
    )
  );
}

/** Where checks ran. `npm test -w web` runs in a package that only its selection names. */
function listFolders(runs: Run[]): string[] {
  return runs.flatMap(({ family, check }) => {
    if (!check) return [];
    const isWorkspace = /^(?:npm|pnpm|yarn|turbo|nx) /.test(family);
    const names = isWorkspace ? check.selection.map((name) => name.replace(/^@[^/]+\//, "")) : [];
    const packages = names.flatMap((name) => ["", "packages/", "apps/"].map((parent) => parent + name));
    return [...packages.map((path) => `${check.folder || "."}/${path}`), check.folder];
  });
}
