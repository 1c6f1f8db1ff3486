import { isDeepStrictEqual as isSame } from "node:util";
import type { PolicyRule } from "@/core/policy";
import { Refusal } from "@/server/errors";

const FIELDS = ["stage", "command", "read", "write", "tool", "message", "instead", "rewrite"] as const;

/**
 * Makes the edit that turned `from` into `to` on a rule that may differ from both, as it does in another
 * repository or after someone else's change. What the edit did not touch is kept.
 */
export function mergeRule(current: PolicyRule, from: PolicyRule, to: PolicyRule): PolicyRule {
  // One pattern means the same as a list of one.
  const agree = (a: PolicyRule, b: PolicyRule, field: (typeof FIELDS)[number]) =>
    isSame([a[field]].flat(), [b[field]].flat());
  const edited = FIELDS.filter((field) => !agree(from, to, field));
  const clash = edited.find((field) => !agree(current, from, field) && !agree(current, to, field));
  if (clash) {
    const now = JSON.stringify(current[clash]) ?? "not set";
    throw new Refusal(
      409,
      `The ${clash} of ${current.id} is ${now}, which is not what you edited. Open the rule there and change it again.`,
    );
  }
  const holds = (rule: PolicyRule, exception: object) => rule.except?.some((each) => isSame(each, exception));
  const except = [
    ...(current.except ?? []).filter((each) => !holds(from, each) || holds(to, each)),
    ...(to.except ?? []).filter((each) => !holds(from, each) && !holds(current, each)),
  ];
  return {
    ...current,
    ...Object.fromEntries(edited.map((field) => [field, to[field]])),
    except: except.length > 0 ? except : undefined,
  };
}
