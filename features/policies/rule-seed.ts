import { escapePattern } from "@/core/paths";
import type { PolicyRule } from "@/core/policy";

export type MatcherName = "command" | "read" | "write" | "tool";

/** What a row of a view knows of the rule to make from it. */
export interface RuleSeed {
  kind: MatcherName;
  subject: string;
  /** The subject is only how a name starts. */
  isPrefix?: boolean;
  repoId?: number | undefined;
}

const NAME_PREFIXES = { command: "", write: "edit-", read: "read-", tool: "use-" };

export function nameFor(kind: MatcherName, pattern: string): string {
  const words = pattern.toLowerCase().match(/[a-z0-9]+/g);
  return words ? NAME_PREFIXES[kind] + words.slice(-5).join("-").slice(0, 60) : "";
}

export function ruleFrom({ kind, subject, isPrefix }: RuleSeed): PolicyRule {
  if (subject === "") return { id: "", stage: "log", [kind]: "" };
  const pattern =
    kind === "command"
      ? `${subject.split(" ").map(escapePattern).join(" ")} *`
      : escapePattern(subject) + (isPrefix ? "*" : "");
  return { id: "", stage: "log", [kind]: pattern };
}
