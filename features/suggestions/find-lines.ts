import { ACTIVITIES, type GateTrigger, listPatterns, type PolicyRule, stageOfGate } from "@/core/policy";
import { MATCHERS } from "@/core/policy/schema";
import { findBuiltin } from "@/core/rules";
import type { Slice } from "@/features/analytics";
import type { RepoPolicy } from "@/features/backtest";
import { formatCount, plural } from "@/ui/format";
import { howOften, listBetterWays } from "./find-better-ways";
import { listFragileFiles } from "./find-fragile-files";
import { countKeys, lookUpCounts, MIN_TIMES, withRepos } from "./finding";
import { isPlainCheck, isPlainPath, isPlainSwitch } from "./plain-text";
import type { SuggestedLine } from "./types";

interface LineFinding extends Pick<SuggestedLine, "kind" | "line" | "evidence" | "events" | "brokenFile"> {
  repo: RepoPolicy;
  subject: string;
  /** How many times the line could have helped. */
  weight: number;
}

type LineFinder = (slice: Slice, repos: RepoPolicy[]) => Promise<LineFinding[]>;

const MAX_PATTERNS_NAMED = 3;

const asSentence = (text: string) => text.trim().replace(/[^.!?]$/, "$&.");

/** All of it comes from the published policy. The events only say which rule. */
function describeRuleAsLine(rule: PolicyRule): string {
  const builtin = findBuiltin(rule.id)?.meta;
  const activities = MATCHERS.filter((name) => rule[name] !== undefined).map((name) => {
    const patterns = listPatterns(rule[name]).slice(0, MAX_PATTERNS_NAMED);
    return `${ACTIVITIES[name]} ${patterns.map((pattern) => `\`${pattern.replace(/ \*$/, "")}\``).join(", ")}`;
  });
  const usualAdvice = builtin && `Instead, ${builtin.instead.replace(/^./, (first) => first.toLowerCase())}`;
  const sentences = [
    builtin ? `Do not ${builtin.action}` : `Avoid ${activities.join(" or ")}`,
    rule.message,
    rule.instead ? `Instead: ${rule.instead}` : usualAdvice,
  ];
  return sentences.flatMap((sentence) => (sentence?.trim() ? asSentence(sentence) : [])).join(" ");
}

const fromRules: LineFinder = async (slice, repos) => {
  const counts = await Promise.all(
    (["warn", "block"] as const).map(async (stage) =>
      withRepos(await countKeys(slice, "hits", { part: stage }), repos).map((row) => ({ ...row, stage })),
    ),
  );
  return counts.flat().flatMap(({ repo, key, count, stage }): LineFinding[] => {
    const rule = repo.policy.rules.find(({ id }) => id === key);
    if (count < MIN_TIMES || (rule?.stage !== "warn" && rule?.stage !== "block")) return [];
    const line = describeRuleAsLine(rule);
    const evidence = `${plural(count, "call")} matched rule \`${rule.id}\` at ${stage}.`;
    const events = { measure: "hits", key, part: stage };
    return [{ kind: "rule", repo, subject: key, weight: count, line, evidence, events }];
  });
};

const fromBetterWays: LineFinder = async (slice, repos) =>
  (await listBetterWays(slice, repos)).flatMap(({ repo, example, failures, count }): LineFinding[] => {
    const [tried, works] = [example.tried.join(" "), example.works.join(" ")];
    if (!isPlainSwitch(tried, works)) return [];
    return [
      {
        kind: "better-way",
        repo,
        subject: tried,
        weight: count,
        line: `Use \`${works}\`, not \`${tried}\`.`,
        evidence: `${plural(failures, "run")} failed, and ${howOften(count, failures)} \`${works}\` then worked.`,
        events: { measure: "failed-runs", key: example.failure.family },
      },
    ];
  });

const fromFragileFiles: LineFinder = async (slice, repos) =>
  (await listFragileFiles(slice, repos))
    .filter(({ path }) => isPlainPath(path))
    .map(({ repo, path, family, breaks, evidence }) => ({
      kind: "file",
      repo,
      subject: path,
      weight: breaks,
      line: `\`${path}\` breaks easily. After changing it, run ${isPlainCheck(family) ? `\`${family}\`` : "the checks"}.`,
      evidence,
      events: { measure: "edits", key: path },
      brokenFile: path,
    }));

const OCCASIONS: Partial<Record<GateTrigger, string>> = {
  commit: "before you commit",
  push: "before you push",
  stop: "before you finish",
};

/** A gate that seldom fails costs less than running its command twice each time. */
const MIN_GATE_FAILURE_RATE = 0.1;

const fromGates: LineFinder = async (slice, repos) => {
  const failing = (await countKeys(slice, "failed-gates")).filter(({ count }) => count >= MIN_TIMES);
  const countRuns = await lookUpCounts(
    slice,
    "gate-runs",
    failing.map(({ key }) => key),
  );
  return withRepos(failing, repos).flatMap(({ repo, key, count }): LineFinding[] => {
    const gate = repo.policy.gates?.find(({ id }) => id === key);
    const occasion = gate && stageOfGate(gate) !== "off" && OCCASIONS[gate.on];
    const runs = countRuns(repo.id, key);
    const isQuotable = gate?.run !== undefined && /^[^`$\n]{1,100}$/.test(gate.run);
    if (!occasion || !isQuotable || count < runs * MIN_GATE_FAILURE_RATE) return [];
    return [
      {
        kind: "gate",
        repo,
        subject: key,
        weight: count,
        line: `Run \`${gate.run}\`${gate.cwd ? ` in \`${gate.cwd}\`` : ""} ${occasion}.`,
        evidence: `${plural(count, "run")} of gate \`${key}\` failed, out of ${formatCount(runs)}.`,
        events: { measure: "failed-gates", key },
      },
    ];
  });
};

export const LINE_FINDERS = [fromRules, fromBetterWays, fromFragileFiles, fromGates];
