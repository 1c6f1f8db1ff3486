import { type Call, callFacts, readCall } from "../calls";
import { readRuns } from "../commands";
import type { CallRecord } from "../events/schema";
import { displayPath, type Place } from "../paths";
import { type Engine, judge, type Verdict } from "../policy";
import { hideLocalPaths, REPO_PLACEHOLDER } from "./local-paths";
import { textFieldOf, type ToolUse } from "./payload";

export interface JudgedCall {
  id: string | undefined;
  input: unknown;
  call: Call;
  verdict: Verdict;
}

/** The input field that holds each file tool's path. */
const PATH_FIELDS = new Map([
  ["Read", "file_path"],
  ["Edit", "file_path"],
  ["MultiEdit", "file_path"],
  ["Write", "file_path"],
  ["NotebookEdit", "notebook_path"],
  ["Grep", "path"],
  ["Glob", "path"],
]);

/** The input with which a file tool would be called on a path. Undefined for any other tool. */
export function pathInput(tool: string, path: string): object | undefined {
  const field = PATH_FIELDS.get(tool);
  return field === undefined ? undefined : { [field]: path };
}

export function judgeToolUse(use: ToolUse, place: Place, engine: Engine | undefined): JudgedCall {
  const call = readCall(use.tool_name ?? "unknown", use.tool_input, place);
  const verdict: Verdict = engine ? judge(engine, call) : { stage: "off", matches: [] };
  return { id: use.tool_use_id, input: use.tool_input, call, verdict };
}

/** What is kept of a call, before redaction. */
export function describeCall({ id, input, call, verdict }: JudgedCall, runs = readRuns(call)): CallRecord {
  const hide = hideLocalPaths(call.place, REPO_PLACEHOLDER);
  const facts = callFacts(call);
  return {
    id,
    tool: call.tool,
    target: call.line === undefined ? targetOf(call, input) : hide(call.line),
    facts: facts.commands ? { ...facts, commands: facts.commands.map((words) => words.map(hide)) } : facts,
    runs: runs.length > 0 ? runs : undefined,
    matches:
      verdict.matches.length > 0
        ? verdict.matches.map(({ rule, stage, rewrite }) => ({ rule, stage, ...(rewrite && { rewrite }) }))
        : undefined,
  };
}

function targetOf({ tool, place }: Call, input: unknown): string | undefined {
  if (tool === "Agent" || tool === "Task") return textFieldOf(input, "subagent_type");
  if (tool === "WebFetch") {
    const url = textFieldOf(input, "url") ?? "";
    return URL.canParse(url) ? new URL(url).host : undefined;
  }
  const field = PATH_FIELDS.get(tool);
  const path = field && textFieldOf(input, field);
  return path ? displayPath(path, place) || "." : undefined;
}
