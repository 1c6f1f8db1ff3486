import { type Call, readCall } from "../calls";
import { applyEdits, findEdits, type LineEdit, typedCommandOf } from "../shell";
import type { CompiledRule, Engine } from "./compile-policy";
import { forEachFinding, judge, type RuleMatch, type Verdict } from "./judge";
import { STAGES } from "./stage";

/** Each reads the line again. */
const MAX_REWRITING_RULES = 5;

interface Line {
  command: string;
  call: Call;
}

/** The line with one rule's words replaced in the commands that it matches, or why that cannot be done. */
function applyRule(engine: Engine, rule: CompiledRule, { command: text, call }: Line) {
  if (call.judged !== "whole") return "only part of the line could be read";
  const matched = new Set<Call["commands"][number]>();
  forEachFinding(engine, call, (each, { command, touch }) => {
    const culprit = command ?? touch?.command;
    if (each === rule && culprit) matched.add(culprit);
  });
  const edits = new Map<number, LineEdit>();
  for (const command of matched) {
    for (const edit of findEdits(text, command, rule.replacements ?? [])) edits.set(edit.pos, edit);
  }
  if (edits.size === 0) return "the words to replace are not written plainly, and once, in the command";

  // A loop or a function runs the same words several times, and the rule may let some of those runs through.
  const typed = new Set([...matched].map(typedCommandOf));
  const nodes = new Set([...typed].map(({ node }) => node));
  if (call.commands.some((each) => !each.parent && nodes.has(each.node) && !typed.has(each)))
    return "the same words also run a command that the rule lets through";

  const command = applyEdits(text, [...edits.values()]);
  const corrected = readCall(call.tool, { command }, call.place);
  if (corrected.judged !== "whole") return "the corrected line could not be read";
  const changes = [...edits.values()].map(
    ({ replacement: { from, to } }) => `${from.join(" ")} → ${to.join(" ") || "(removed)"}`,
  );
  return { command, call: corrected, change: [...new Set(changes)].join(", ") };
}

/** The verdict on a call that stays as it was written, with the reason beside each rule that would correct it. */
export function withoutRewrite(verdict: Verdict, rules: Iterable<string>, whyNotRewritten: string): Verdict {
  const ids = new Set(rules);
  const matches = verdict.matches.map((match) =>
    ids.has(match.rule) ? { ...match, whyNotRewritten } : match,
  );
  return { ...verdict, matches };
}

/**
 * Corrects a shell call by the `rewrite` of the rules that it matched, and judges the result by every rule.
 * A rule that cannot correct it acts at its stage. So does each other rule that either form of the call matches.
 */
export function rewriteCall(engine: Engine, call: Call, command: string, verdict: Verdict): Verdict {
  const rules = verdict.matches.flatMap(({ rule }) => engine.rewriters.get(rule) ?? []);
  let unchanged = verdict;
  let line: Line = { command, call };
  let after = verdict;
  const changes = new Map<string, string>();
  const isMatchedBy = ({ matches }: Verdict, id: string) => matches.some(({ rule }) => rule === id);

  for (const rule of rules.slice(0, MAX_REWRITING_RULES)) {
    // Two rules may ask for the same correction.
    const [earlier] = changes.values();
    if (earlier !== undefined && !isMatchedBy(after, rule.id)) {
      changes.set(rule.id, earlier);
      continue;
    }
    const result = applyRule(engine, rule, line);
    if (typeof result === "string") {
      unchanged = withoutRewrite(unchanged, [rule.id], result);
      continue;
    }
    const again = judge(engine, result.call);
    if ([rule.id, ...changes.keys()].some((id) => isMatchedBy(again, id))) {
      unchanged = withoutRewrite(unchanged, [rule.id], "the corrected line would still match");
      continue;
    }
    [line, after] = [result, again];
    changes.set(rule.id, result.change);
  }
  if (changes.size === 0) return unchanged;

  const matches = [
    ...unchanged.matches.map((match): RuleMatch => ({ ...match, rewrite: changes.get(match.rule) })),
    ...after.matches.filter(({ rule }) => !isMatchedBy(verdict, rule)),
  ].sort((a, b) => STAGES.indexOf(b.stage) - STAGES.indexOf(a.stage));
  const blocker = matches.find(({ stage, rewrite }) => stage === "block" && rewrite === undefined);
  if (blocker) return withoutRewrite(unchanged, changes.keys(), `rule ${blocker.rule} would block the call`);
  // A correction answers a block, but nothing stands in for a person's approval.
  const needsApproval = matches.some(({ stage }) => stage === "ask");
  return { stage: needsApproval ? "ask" : "warn", matches, rewritten: line };
}
