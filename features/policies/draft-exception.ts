import type { CallFacts } from "@/core/events/schema";
import { escapePattern, type RuleMatchers } from "@/core/policy";
import { compileJudge } from "@/features/backtest";
import { Refusal } from "@/server/errors";
import { findRule } from "./change";
import { getPublished } from "./latest-version";

interface StoredCall {
  repoId: number;
  tool: string | null;
  target: string | null;
  extra: { facts?: CallFacts };
}

const quote = (word: string) =>
  /[\s"']/.test(word) ? escapePattern(word).replace(/[\s"']/g, "\\$&") : escapePattern(word);

/** The narrowest exceptions that let a stored call past a rule: its exact commands, else its paths, else its tool. */
export async function draftException(
  { repoId, tool, target, extra }: StoredCall,
  ruleId: string,
): Promise<{ exceptions: RuleMatchers[] }> {
  const policy = await getPublished(repoId);
  const rule = findRule(policy, ruleId);
  if (!rule || !tool) throw new Refusal(404, `The published policy has no rule "${ruleId}" for this event.`);
  const { commands = [], reads = [], writes = [] } = extra.facts ?? {};
  const candidates: RuleMatchers[] = [
    ...commands.toReversed().map((argv) => ({ command: argv.map(quote).join(" ") })),
    ...writes.map((path) => ({ write: escapePattern(path) })),
    ...reads.map((path) => ({ read: escapePattern(path) })),
  ];
  const isLetThrough = (except: RuleMatchers[]) =>
    compileJudge({ ...rule, stage: "log", except })({ tool, target, facts: extra.facts ?? null }).result ===
    "miss";
  const choices = [candidates, [{ tool: escapePattern(tool) }]];
  let exceptions = choices.find(
    (choice) => choice.length > 0 && isLetThrough(choice) && (choice === candidates || tool !== "Bash"),
  );
  if (!exceptions)
    throw new Refusal(
      422,
      "Part of this call was redacted or cut short, so no exception can be drafted from it. Edit the rule to write one.",
    );
  // Paths go first, so that what remains is the command, which is narrower.
  for (const each of exceptions.toReversed()) {
    const others: RuleMatchers[] = exceptions.filter((other) => other !== each);
    if (others.length > 0 && isLetThrough(others)) exceptions = others;
  }
  return { exceptions };
}
