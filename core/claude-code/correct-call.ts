import { type Engine, type Policy, rewriteCall, type Verdict, withoutRewrite } from "../policy";
import { compilePermissions, stopsCall, type TeamEntry } from "../settings";
import type { JudgedCall } from "./describe-call";
import { textFieldOf } from "./payload";

/**
 * The verdict on a call once the rules' rewrites are applied.
 *
 * Seen in 2.1.358, in default, acceptEdits, dontAsk, plan and auto mode: `updatedInput` with no decision, or with
 * `ask`, replaces the input, and Claude Code's own permission check then runs on the new command alone. So the
 * entries that a rule compiles to do not stop its own correction, but an `ask` or `deny` entry that someone wrote
 * for the original would be passed by. No hook runs again, and the model's history keeps the original.
 */
export function correctCall(
  { call, input, verdict }: Omit<JudgedCall, "id">,
  { engine, policy }: { engine: Engine; policy: Policy },
  listNativeEntries: () => TeamEntry[],
): Verdict {
  const command = textFieldOf(input, "command");
  if (verdict.matches.length === 0 || call.tool !== "Bash" || command === undefined) return verdict;
  const corrected = rewriteCall(engine, call, command, verdict);
  const { rewritten, matches } = corrected;
  if (!rewritten) return corrected;

  const rules = matches.filter(({ rewrite }) => rewrite !== undefined).map(({ rule }) => rule);
  const own = compilePermissions({ ...policy, rules: policy.rules.filter(({ id }) => rules.includes(id)) });
  const passed = listNativeEntries().filter(
    (native) =>
      !own.some(({ list, entry }) => list === native.list && entry === native.entry) &&
      stopsCall(native, call) &&
      !stopsCall(native, rewritten.call),
  );
  const denial = passed.find(({ list }) => list === "deny");
  if (denial) return withoutRewrite(verdict, rules, `the native entry ${denial.entry} denies the original`);
  const [askedBy] = passed;
  return askedBy
    ? { ...corrected, stage: "ask", rewritten: { ...rewritten, askedBy: askedBy.entry } }
    : corrected;
}
