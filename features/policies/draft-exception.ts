import { callFromFacts } from "@/core/calls";
import type { CallFacts } from "@/core/events/schema";
import { compilePolicy, escapePattern, judge, type RuleMatchers } from "@/core/policy";
import { Refusal } from "@/server/errors";
import { findRule } from "./change";
import { getPublished } from "./latest-version";

interface StoredCall {
  repoId: number;
  tool: string | null;
  extra: { facts?: CallFacts };
}

const quote = (word: string) =>
  /[\s"']/.test(word) ? escapePattern(word).replace(/[\s"']/g, "\\$&") : escapePattern(word);

/** The narrowest exception that lets a stored call past a rule: its exact command, else its path, else its tool. */
export async function draftException(
  { repoId, tool, extra }: StoredCall,
  ruleId: string,
): Promise<{ exception: RuleMatchers }> {
  const policy = await getPublished(repoId);
  const rule = findRule(policy, ruleId);
  if (!rule || !tool) throw new Refusal(404, `The published policy has no rule "${ruleId}" for this event.`);
  const { commands = [], reads = [], writes = [] } = extra.facts ?? {};
  const candidates: RuleMatchers[] = [
    ...commands.toReversed().map((argv) => ({ command: argv.map(quote).join(" ") })),
    ...writes.map((path) => ({ write: escapePattern(path) })),
    ...reads.map((path) => ({ read: escapePattern(path) })),
  ];
  const call = callFromFacts(tool, extra.facts);
  const partMatched = (except: RuleMatchers[]) =>
    judge(compilePolicy({ ...policy, rules: [{ ...rule, stage: "log", except }] }), call).matches[0]?.part;
  const part = partMatched([]);
  return {
    exception: candidates.find((each) => partMatched([each]) !== part) ??
      candidates[0] ?? { tool: escapePattern(tool) },
  };
}
