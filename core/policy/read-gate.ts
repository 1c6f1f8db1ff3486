import * as v from "valibot";
import { describeIssues } from "./describe-issues";
import { type Gate, GATE_ACTIONS, GATE_FIELD_TRIGGERS, gateSchema, SESSION_SOURCES } from "./gate-schema";
import { listImpossiblePatterns } from "./impossible-patterns";
import { GATE_STAGES, GATE_TRIGGERS } from "./stage";

const CHOICES = { on: GATE_TRIGGERS, stage: GATE_STAGES, source: SESSION_SOURCES };

/** The gate, or what is wrong with it. */
export function readGate(value: unknown): Gate | string {
  const result = v.safeParse(gateSchema, value);
  return result.success
    ? (findMistake(result.output) ?? result.output)
    : describeIssues(result.issues, gateSchema, CHOICES);
}

function findMistake(gate: Gate): string | undefined {
  const isAllowed = (field: keyof Gate) => GATE_FIELD_TRIGGERS[field]?.includes(gate.on) ?? true;
  const stray = (Object.keys(gate) as (keyof Gate)[]).find(
    (field) => gate[field] !== undefined && !isAllowed(field),
  );
  if (stray) return `"${stray}" is only for gates on ${GATE_FIELD_TRIGGERS[stray]?.join(", ")}.`;
  if (GATE_ACTIONS.filter((action) => gate[action] !== undefined).length !== 1)
    return `it needs exactly one of "${GATE_ACTIONS.filter(isAllowed).join('", "')}".`;
  if (gate.review && !gate.agent) return '"review" needs "agent", the type of the reviewing subagent.';
  if (gate.prompt !== undefined) {
    if (gate.stage === "log")
      return 'Claude Code runs a "prompt" itself and reports nothing to record, so its "stage" cannot be log.';
    const unused = (["cwd", "tries", "message", "files"] as const).find(
      (field) => gate[field] !== undefined && (field !== "files" || gate.on !== "edit"),
    );
    if (unused)
      return `Claude Code runs a "prompt" itself, and cannot apply "${unused}" to it on ${gate.on}.`;
  }
  if (gate.run?.includes("CLAUDE_FILE_PATHS"))
    return 'Claude Code sets no $CLAUDE_FILE_PATHS. Write "$FILE", with its quotes.';
  return listImpossiblePatterns({ write: gate.files })[0]?.replace('"write"', '"files"');
}
