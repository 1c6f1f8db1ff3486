import * as v from "valibot";
import type { Policy, PolicyRule } from "@/core/policy";
import { readRule } from "@/core/policy/read-policy";
import { findBuiltin } from "@/core/rules";
import { splitRange } from "@/core/time-range";
import { type Filters, type Slice, toSlice } from "@/features/analytics";
import { findCiAgent } from "@/server/auth";
import { onReadReplica } from "@/server/database";
import { Refusal } from "@/server/errors";
import { hideNames } from "@/server/hidden-names";
import { compileCorrection, compileCoverage, compileJudge, type Judgement } from "./judge-stored";
import { listRepoPolicies, type RepoPolicy } from "./published-policies";
import { type CallGroup, planPages, readPage } from "./read-pages";
import { describeSamples, type Hit, keepLatest } from "./samples";
import type { Backtest } from "./types";

/** Judgements that one backtest remembers from page to page. */
const MAX_REMEMBERED = 50_000;

export const backtestSchema = v.object({
  rule: v.union([v.string(), v.looseObject({})], "Expected a rule, or the id of a built-in or published one"),
});

type Asked = v.InferOutput<typeof backtestSchema>["rule"];

export interface Trial {
  repo: RepoPolicy;
  rule: PolicyRule;
  slice: Slice;
}

function resolveRule(asked: Asked, policy: Policy): PolicyRule {
  if (typeof asked === "string") {
    const published = policy.rules.find(({ id }) => id === asked);
    if (published || findBuiltin(asked)) return published ?? { id: asked, stage: "log" };
    throw new Refusal(404, `There is no built-in or published rule "${asked.slice(0, 100)}".`);
  }
  const rule = readRule({ id: "draft", stage: "log", ...asked });
  if (typeof rule === "string") throw new Refusal(400, `The rule is not valid: ${rule}`);
  return rule;
}

/** Makes every refusal before a streamed answer begins. */
export async function prepareTrial(repoId: number, asked: Asked, filters: Filters): Promise<Trial> {
  const [repo] = await listRepoPolicies(repoId);
  if (!repo) throw new Refusal(404, "There is no such repository.");
  return { repo, rule: resolveRule(asked, repo.policy), slice: await toSlice({ ...filters, repo: repoId }) };
}

function compileGroupJudge({ repo, rule }: Trial) {
  const judgeStored = compileJudge(rule);
  const listOverlaps = compileCoverage(repo.policy.rules.filter(({ id }) => id !== rule.id));
  const corrects = compileCorrection(rule);
  const remembered = new Map<string, { judgement: Judgement; overlaps: string[]; isCorrected: boolean }>();
  return (group: CallGroup) => {
    const key = JSON.stringify([group.tool, group.target, group.folder, group.facts]);
    let known = remembered.get(key);
    if (!known) {
      const judgement = judgeStored(group);
      const isHit = judgement.result === "hit";
      known = {
        judgement,
        overlaps: isHit ? listOverlaps(group) : [],
        isCorrected: isHit && corrects(group),
      };
      if (remembered.size < MAX_REMEMBERED) remembered.set(key, known);
    }
    return known;
  };
}

/** Yields the share of calls done before each page, and returns the result. */
export async function* runBacktest(trial: Trial): AsyncGenerator<number, Backtest> {
  const { repo, rule, slice } = trial;
  const judgeGroup = compileGroupJudge(trial);
  const { step, starts } = splitRange(slice);
  const bars = starts.map((fromMs, index) => ({ fromMs, toMs: starts[index + 1] ?? slice.toMs, hits: 0 }));
  const totals = { hits: 0, unknown: 0, succeeded: 0, corrected: 0 };
  const [people, sessions] = [new Set<number>(), new Set<number>()];
  const overlapping = new Map<string, number>();
  let latest: Hit[] = [];

  function count(group: CallGroup): void {
    const { tool, target = null, calls } = group;
    const { judgement, overlaps, isCorrected } = judgeGroup(group);
    if (judgement.result === "unknown") totals.unknown += calls.length;
    if (judgement.result !== "hit") return;
    totals.hits += calls.length;
    for (const id of overlaps) overlapping.set(id, (overlapping.get(id) ?? 0) + calls.length);
    for (const [atMs, session, person, hasSucceeded] of calls) {
      sessions.add(session);
      people.add(person);
      if (isCorrected) totals.corrected++;
      else if (hasSucceeded) totals.succeeded++;
      const bar = bars.find(({ toMs }) => atMs < toMs);
      if (bar) bar.hits++;
    }
    const [atMs, session] = calls.reduce((a, b) => (b[0] > a[0] ? b : a));
    latest.push({ atMs, session, tool, target, part: judgement.part });
  }

  const pages = await planPages(slice, rule);
  const allCalls = pages.reduce((sum, { calls }) => sum + calls, 0);
  let done = 0;
  for (const page of pages) {
    yield done / allCalls;
    (await onReadReplica(() => readPage(slice, page, repo.key, rule))).forEach(count);
    latest = keepLatest(latest);
    done += page.calls;
  }

  people.delete((await findCiAgent())?.id ?? 0);
  return {
    ...totals,
    people: people.size,
    sessions: sessions.size,
    step,
    series: bars.map(({ fromMs, toMs, hits }) => ({
      from: new Date(fromMs).toISOString(),
      to: new Date(toMs).toISOString(),
      hits,
    })),
    samples: await hideNames(await describeSamples(latest)),
    overlaps: [...overlapping]
      .map(([id, hits]) => ({ rule: id, hits }))
      .sort((a, b) => b.hits - a.hits || a.rule.localeCompare(b.rule)),
  };
}
