import type { HookAnswer } from "../claude-code/answers";
import { cutTo } from "./excerpt";

/** What gates have to say in one hook. */
export interface Words {
  /** For the model: why the call is refused, or why it must go on working. */
  holds: string[];
  /** For the model, holding nothing. */
  context: string[];
  /** For the person. */
  notices: string[];
}

/** Claude Code puts a longer text in a file, and shows the model only its start. */
const MAX_TOLD_LENGTH = 9000;

/** One shell line can fail a gate on hundreds of files. More than this would each be cut to nothing. */
const MAX_TEXTS = 20;

function listFirst(texts: (string | undefined)[]): string[] {
  const present = texts.filter((text): text is string => !!text);
  const more = present.length - MAX_TEXTS;
  return more > 0 ? [...present.slice(0, MAX_TEXTS), `Hookline left out ${more} more like these.`] : present;
}

/** Long texts share the room, so that none hides the next. */
function join(texts: (string | undefined)[]): string | undefined {
  const present = listFirst(texts);
  const isTooLong = present.join("\n\n").length > MAX_TOLD_LENGTH;
  const room = isTooLong ? Math.floor(MAX_TOLD_LENGTH / present.length) - 2 : Infinity;
  return present.map((text) => cutTo(room, text)).join("\n\n") || undefined;
}

/** The hook's answer with the gates' words added. Undefined where there is nothing to say. */
export function withWords(
  answer: HookAnswer | undefined,
  hookEventName: string,
  words: Words,
): object | undefined {
  const { holds, context, notices } = words;
  const systemMessage = listFirst([answer?.systemMessage, ...notices]).join("\n") || undefined;
  const reason = join([answer?.hookSpecificOutput?.additionalContext, ...holds, ...context]);
  if (holds.length > 0 && hookEventName === "PreToolUse") {
    const hookSpecificOutput = {
      hookEventName,
      permissionDecision: "deny",
      permissionDecisionReason: reason,
    };
    return { systemMessage, hookSpecificOutput };
  }
  // A call that has failed has nothing left to object to.
  if (holds.length > 0 && hookEventName !== "PostToolUseFailure")
    return { systemMessage, decision: "block", reason };
  // At Stop and SubagentStop, context gives the agent one more step (seen in 2.1.358).
  const hookSpecificOutput = reason
    ? { ...answer?.hookSpecificOutput, hookEventName, additionalContext: reason }
    : answer?.hookSpecificOutput;
  return systemMessage || hookSpecificOutput ? { systemMessage, hookSpecificOutput } : undefined;
}
