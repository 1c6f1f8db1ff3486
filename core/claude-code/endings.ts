import { REMOTE_DENIAL } from "../approval/protocol";
import type { Outcome, Refuser } from "../events/schema";
import { fieldOf, type Payload, textFieldOf } from "./payload";

/** How a call ended, with a command's output, which is read but not kept. */
export interface Ending {
  outcome: Outcome;
  output?: string;
}

/** The wording is Claude Code's, as of 2.1.358. Only the class is kept, since the words quote the input. */
const ERROR_CLASSES: [RegExp, string][] = [
  [/^String to replace not found/, "text-not-found"],
  [/^Found \d+ matches of the string/, "text-not-unique"],
  [/^No changes to make/, "no-change"],
  [/^File has not been read yet/, "not-read"],
  [/^File has been (?:unexpectedly )?modified/, "changed-since-read"],
  [/^(?:File|Path|Directory|Notebook file) does not exist|^ENOENT/, "not-found"],
  [/^Cannot create new file/, "already-exists"],
  [/^File content .{0,40}exceeds maximum/, "too-large"],
  [/^EISDIR/, "is-folder"],
  [/^(?:EACCES|EPERM)/, "no-permission"],
  [/^InputValidationError/, "invalid-input"],
  [/^(?:Error: )?No such tool available/, "unknown-tool"],
  [/^(?:Exit code \d+\n)?Command timed out/, "timeout"],
];

const REFUSALS: [RegExp, Refuser][] = [
  [/^PreToolUse:\S+ hook (?:blocking )?error|^Hook PreToolUse:\S+ denied/, "hook"],
  [/^The user doesn't want to (?:proceed|take this action)|^User rejected/, "person"],
  [/^Permission to use \S+ has been denied because/, "unattended"],
  [/^Permission to (?:use|read|edit|write) [^]*has been denied\.$/, "native"],
  [/^<tool_use_error>File is in a directory that is denied by your permission settings/, "native"],
  [/^<tool_use_error>Error: No such tool available: \S+ \S+ is disabled for this session/, "native"],
  [/^This command requires approval$|^Claude requested permissions to /, "unattended"],
];

const INTERRUPTED = /^(?:<tool_use_error>)?(?:\[Request interrupted|Cancelled|Sibling tool call errored)/;

function classifyError(text: string): string {
  return ERROR_CLASSES.find(([pattern]) => pattern.test(text))?.[1] ?? "other";
}

/** From PostToolUse. */
export function readSuccess({ tool_name: tool, tool_response: response }: Payload): Ending {
  // An MCP tool's response is its own data, whatever its fields are called.
  if (tool?.startsWith("mcp__")) return { outcome: { status: "ok" } };
  if (fieldOf(response, "interrupted") === true) return { outcome: { status: "interrupted" } };
  const isRunning = fieldOf(response, "backgroundTaskId") || fieldOf(response, "status") === "async_launched";
  const streams = ["stdout", "stderr"].flatMap((name) => textFieldOf(response, name) ?? []);
  return {
    outcome: { status: isRunning ? "backgrounded" : "ok", ...countChangedLines(response) },
    ...(streams.length > 0 && { output: streams.join("\n") }),
  };
}

/** From PostToolUseFailure. */
export function readError(error: string, isShell: boolean): Ending {
  const errorClass = classifyError(error);
  const [heading, code] = (isShell && /^Exit code (\d{1,9})(?:\n|$)/.exec(error)) || [];
  if (!heading) return { outcome: { status: "failed", errorClass } };
  const outcome: Outcome = {
    status: "failed",
    exitCode: Number(code),
    ...(errorClass === "timeout" && { errorClass }),
  };
  return { outcome, output: error.slice(heading.length) };
}

/**
 * From the text in PostToolBatch, for a call that no other hook reported the end of. One that was waiting
 * for approval then never got it, whatever the text says: each tool and each hook words that differently.
 */
export function readBatchText(response: unknown, call: { isShell: boolean; wasWaiting: boolean }): Ending {
  const blocks = Array.isArray(response) ? response.map((block) => textFieldOf(block, "text")) : [response];
  const text = blocks.filter((block) => typeof block === "string").join("\n");

  const refusedBy = text === REMOTE_DENIAL ? "person" : REFUSALS.find(([pattern]) => pattern.test(text))?.[1];
  if (refusedBy) return { outcome: { status: "refused", refusedBy } };
  if (INTERRUPTED.test(text)) return { outcome: { status: "interrupted" } };
  if (text.startsWith("<tool_use_error>")) {
    return {
      outcome: { status: "rejected", errorClass: classifyError(text.slice("<tool_use_error>".length)) },
    };
  }
  if (call.isShell && /^Exit code \d/.test(text)) return readError(text, true);
  if (call.wasWaiting) return { outcome: { status: "refused", refusedBy: "unattended" } };
  const isRunning = /^Command (?:did not complete within|running in background)/.test(text);
  return { outcome: { status: isRunning ? "backgrounded" : "ok" }, ...(call.isShell && { output: text }) };
}

function countChangedLines(response: unknown): Pick<Outcome, "linesAdded" | "linesRemoved" | "isNewFile"> {
  const count = (key: string) => textFieldOf(response, key)?.match(/\n|.$/g)?.length ?? 0;
  if (fieldOf(response, "type") === "create")
    return { linesAdded: count("content"), linesRemoved: 0, isNewFile: true };
  if (fieldOf(response, "notebook_path"))
    return { linesAdded: count("new_source"), linesRemoved: count("old_source") };
  const patch = fieldOf(response, "structuredPatch");
  if (!Array.isArray(patch)) return {};
  const lines = patch.flatMap((hunk) => fieldOf(hunk, "lines"));
  const countMarked = (mark: string) =>
    lines.filter((line) => typeof line === "string" && line[0] === mark).length;
  return { linesAdded: countMarked("+"), linesRemoved: countMarked("-") };
}
