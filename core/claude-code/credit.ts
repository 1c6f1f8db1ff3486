import type { CallRecord, Outcome } from "../events/schema";
import { compileWildcard } from "../paths";
import type { Policy } from "../policy";
import { compilePermissions } from "../settings";

/** The rule that a refusal is owed to, if any. */
export function creditRefusal({ refusedBy }: Outcome, call: CallRecord, policy: Policy | undefined) {
  switch (refusedBy) {
    case "rule":
      return call.matches?.find(({ stage }) => stage === "block")?.rule;
    case "person":
    case "unattended":
      return call.matches?.find(({ stage }) => stage === "ask")?.rule;
    case "native":
      return policy && findNativeRule(call, policy);
    default:
      return undefined;
  }
}

/** A rule's entries stop no more than the rule does, but for dry runs, which only an entry's own words match. */
function findNativeRule({ matches = [], facts }: CallRecord, policy: Policy): string | undefined {
  const denials = compilePermissions(policy).filter(({ list }) => list === "deny");
  const lines = facts?.commands?.map((words) => words.join(" ")) ?? [];
  const matched = matches.find((match) => !match.rewrite && denials.some(({ rule }) => rule === match.rule));
  return (matched ?? denials.find(({ entry }) => deniesAny(entry, lines)))?.rule;
}

function deniesAny(entry: string, lines: string[]): boolean {
  const pattern = /^Bash\((.*)\)$/.exec(entry)?.[1];
  if (!pattern) return false;
  const matches = compileWildcard(pattern);
  // A trailing ` *` also stands for no arguments.
  return lines.some((line) => matches(line) || matches(`${line} `));
}
