import { escapePattern, type RuleMatchers } from "@/core/policy";
import { isAmong } from "@/core/shell";
import { compileJudge } from "@/features/backtest";
import { sql } from "@/server/database";
import { plural } from "@/ui/format";
import { countCalls } from "./count-calls";
import {
  type CountedCall,
  countKeys,
  draftRule,
  type Finder,
  type Finding,
  isCovered,
  lookUpCounts,
  MIN_TIMES,
  startingWith,
  withRepos,
} from "./finding";

/** Refusing these says nothing against the tool: it is how a person answers, or the line named no program. */
const NOT_SUBJECTS = "ExitPlanMode EnterPlanMode AskUserQuestion Bash PowerShell";

/** By the prefix of a refusal's key: what the call did, and the measure that counts the times that it went ahead. */
const SUBJECTS = [
  { matcher: "command", doing: "running", wentAhead: "runs" },
  { matcher: "write", doing: "changing", wentAhead: "edits" },
  { matcher: "tool", doing: "using", wentAhead: "uses" },
  { matcher: "read", doing: "reading", wentAhead: undefined },
] as const;

/** Commands, paths and tools that people refuse at least as often as not. */
export const findRefusals: Finder = async (slice, repos) => {
  const frequent = (await countKeys(slice, "refusals", { part: "person" })).filter(
    ({ key, count }) => count >= MIN_TIMES && !key.startsWith("rule:"),
  );
  let refusedIn: Map<number, CountedCall[]> | undefined;

  const findings: Finding[] = [];
  for (const { matcher, doing, wentAhead } of SUBJECTS) {
    const candidates = withRepos(frequent, repos)
      .filter(({ key }) => key.startsWith(`${matcher}:`))
      .map((row) => ({ ...row, name: row.key.slice(matcher.length + 1) }))
      .filter(({ name }) => matcher !== "tool" || !isAmong(name, NOT_SUBJECTS));
    const countAllowed =
      wentAhead &&
      (await lookUpCounts(
        slice,
        wentAhead,
        candidates.map(({ name }) => name),
      ));
    for (const { repo, key, name, count } of candidates) {
      const allowed = countAllowed?.(repo.id, name) ?? 0;
      if (allowed > count) continue;
      refusedIn ??= await countCalls(
        slice,
        sql`status = 'refused' AND refused_by = 'person' AND refused_rule IS NULL`,
      );
      const matchers: RuleMatchers = {
        [matcher]: matcher === "command" ? startingWith(name.split(" ")) : escapePattern(name),
      };
      const judgeDraft = compileJudge({ id: "draft", stage: "log", ...matchers });
      let uncovered = 0;
      const isFrequent = refusedIn.get(repo.id)?.some((call) => {
        if (judgeDraft(call).result === "hit" && !isCovered(repo, call)) uncovered += call.count;
        return uncovered >= MIN_TIMES;
      });
      if (!isFrequent) continue;
      findings.push({
        kind: "rule",
        repo,
        subject: key,
        weight: count,
        title: `Add a rule about ${doing} \`${name}\``,
        evidence: `People refused it ${plural(count, "time")}${countAllowed ? `, and it ${allowed === 0 ? "never went ahead" : `went ahead ${plural(allowed, "time")}`}` : ""}.`,
        events: { measure: "refusals", key, part: "person" },
        draft: draftRule(repo, `no ${name}`, {
          stage: "log",
          ...matchers,
          message: `People here usually refuse ${doing} ${name}.`,
        }),
      });
    }
  }
  return findings;
};
