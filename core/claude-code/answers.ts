import type { RuleMatch, Verdict } from "../policy";
import { redact } from "../redaction";

/** What a hook prints. It never holds `allow`, which would skip Claude Code's own prompts. */
export interface HookAnswer {
  /** Shown to the person, not to the model. */
  systemMessage?: string;
  hookSpecificOutput?: {
    hookEventName: "PreToolUse";
    additionalContext?: string;
    permissionDecision?: "deny" | "ask";
    permissionDecisionReason?: string;
    /** Replaces the whole input. */
    updatedInput?: object;
  };
}

const MAX_PART_LENGTH = 120;
const MAX_LINE_LENGTH = 400;
const MAX_RULES_NAMED = 5;

/** The answer to PreToolUse, for a call with this input. What the model is told names no way round a rule. */
export function answerFor(verdict: Verdict, input?: unknown): HookAnswer | undefined {
  const { stage, matches, rewritten } = verdict;
  const explain = (at: Verdict["stage"], verb: string) =>
    matches
      .filter((match) => match.stage === at && match.rewrite === undefined)
      .slice(0, MAX_RULES_NAMED)
      .map((match) => describeMatch(match, verb))
      .reduce(joinSentences, "");
  const hookEventName = "PreToolUse";
  const correction = describeRewrite(verdict);
  const warning = [correction, explain("warn", "warns about")].filter(Boolean).reduce(joinSentences, "");
  const warned = warning ? { systemMessage: warning } : {};
  const advised = {
    ...(warning && { additionalContext: warning }),
    ...(rewritten && { updatedInput: Object.assign({}, input, { command: rewritten.command }) }),
  };

  switch (stage) {
    case "block": {
      const reason = explain("block", "blocked");
      return {
        systemMessage: reason,
        hookSpecificOutput: { hookEventName, permissionDecision: "deny", permissionDecisionReason: reason },
      };
    }
    case "ask": {
      const permissionDecisionReason = [
        correction,
        explain("ask", "needs a person's approval for") ||
          `It still needs a person's approval${rewritten?.askedBy ? `, as ${rewritten.askedBy} asks` : ""}.`,
      ].reduce(joinSentences, "");
      return {
        ...warned,
        hookSpecificOutput: {
          hookEventName,
          permissionDecision: "ask",
          permissionDecisionReason,
          ...advised,
        },
      };
    }
    case "warn":
      return { ...warned, hookSpecificOutput: { hookEventName, ...advised } };
    case "log":
    case "off":
      return undefined;
  }
}

/** Adds lines for the person to an answer. */
export function withNotices(answer: HookAnswer | undefined, notices: string[]): HookAnswer | undefined {
  if (notices.length === 0) return answer;
  const lines = [answer?.systemMessage, `Hookline: ${notices.join(" ")}`];
  return { ...answer, systemMessage: lines.filter(Boolean).join("\n") };
}

function show(text: string, maxLength: number): string {
  const line = redact(text).replace(/\s+/g, " ");
  return `\`${line.length > maxLength ? `${line.slice(0, maxLength).toWellFormed()}…` : line}\``;
}

/** The model's history keeps the command that it wrote, so only this tells it which one ran. */
function describeRewrite({ matches, rewritten }: Verdict): string {
  if (!rewritten) return "";
  return matches
    .filter(({ rewrite }) => rewrite !== undefined)
    .map(({ rule, rewrite, why }) => `Rule ${rule}: ${rewrite}. ${why}`)
    .reduce(
      joinSentences,
      `Hookline changed this command to ${show(rewritten.call.line ?? "", MAX_LINE_LENGTH)}.`,
    );
}

function describeMatch({ rule, part, why, instead }: RuleMatch, verb: string): string {
  const reason = `Hookline ${verb} ${show(part, MAX_PART_LENGTH)} (rule ${rule}). ${why}`;
  return instead ? joinSentences(reason, `Instead: ${instead}`) : reason;
}

/** A team's own `message` or `instead` may lack its full stop. */
function joinSentences(first: string, second: string): string {
  const text = first.trimEnd();
  if (!text) return second;
  return `${text}${/[.!?…。！？]["'”’)]*$/.test(text) ? "" : "."} ${second}`;
}
