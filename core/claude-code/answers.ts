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
  };
}

const MAX_PART_LENGTH = 120;
const MAX_RULES_NAMED = 5;

/** The answer to PreToolUse. What the model is told names no way round a rule. */
export function answerFor({ stage, matches }: Verdict): HookAnswer | undefined {
  const explain = (at: Verdict["stage"], verb: string) =>
    matches
      .filter((match) => match.stage === at)
      .slice(0, MAX_RULES_NAMED)
      .map((match) => describeMatch(match, verb))
      .reduce(joinSentences, "");
  const hookEventName = "PreToolUse";
  const warning = explain("warn", "warns about");
  const warned = warning ? { systemMessage: warning } : {};
  const advised = warning ? { additionalContext: warning } : {};

  switch (stage) {
    case "block": {
      const reason = explain("block", "blocked");
      return {
        systemMessage: reason,
        hookSpecificOutput: { hookEventName, permissionDecision: "deny", permissionDecisionReason: reason },
      };
    }
    case "ask": {
      const permissionDecisionReason = explain("ask", "needs a person's approval for");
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

function describeMatch({ rule, part, why, instead }: RuleMatch, verb: string): string {
  const line = redact(part).replace(/\s+/g, " ");
  const shown = line.length > MAX_PART_LENGTH ? `${line.slice(0, MAX_PART_LENGTH).toWellFormed()}…` : line;
  const reason = `Hookline ${verb} \`${shown}\` (rule ${rule}). ${why}`;
  return instead ? joinSentences(reason, `Instead: ${instead}`) : reason;
}

/** A team's own `message` or `instead` may lack its full stop. */
function joinSentences(first: string, second: string): string {
  const text = first.trimEnd();
  if (!text) return second;
  return `${text}${/[.!?…。！？]["'”’)]*$/.test(text) ? "" : "."} ${second}`;
}
