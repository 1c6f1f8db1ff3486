import { escapePattern, type Policy, type PolicyRule } from "@/core/policy";
import { findBuiltin } from "@/core/rules";
import { type MeasureName, measured, type Slice } from "@/features/analytics";
import { compileCoverage, type RepoPolicy, type StoredCall } from "@/features/backtest";
import { queryMany, sql } from "@/server/database";
import type { Draft, Suggestion } from "./types";

/** Once or twice is chance. */
export const MIN_TIMES = 3;

/** A pattern in one repository, before it is given its key and its place in the list. */
export interface Finding extends Pick<
  Suggestion,
  "kind" | "title" | "evidence" | "events" | "brokenFile" | "draft"
> {
  repo: RepoPolicy;
  /** What it is about. With the kind and the repository, this makes its key. */
  subject: string;
  /** If an active rule matches this, there is nothing to suggest. */
  call?: StoredCall;
  weight: number;
}

export type Finder = (slice: Slice, repos: RepoPolicy[]) => Promise<Finding[]>;

/** Calls of one repository that were stored alike. */
export interface CountedCall extends StoredCall {
  repoId: number;
  count: number;
}

export const sumCounts = (rows: { count: number }[]) => rows.reduce((sum, { count }) => sum + count, 0);

const coverages = new WeakMap<Policy, ReturnType<typeof compileCoverage>>();

/** Whether an active published rule matches the call. */
export function isCovered({ policy }: RepoPolicy, call: StoredCall): boolean {
  const listMatches = coverages.get(policy) ?? compileCoverage(policy.rules);
  coverages.set(policy, listMatches);
  return listMatches(call).length > 0;
}

/** These words with any further arguments, as a command pattern. */
export const startingWith = (words: string[]) =>
  [...words.map((word) => escapePattern(word).replace(/\s/g, "\\$&")), "*"].join(" ");

/** A new rule, named after these words in a way that no rule of the repository is. */
export function draftRule({ policy }: RepoPolicy, name: string, rule: Omit<PolicyRule, "id">): Draft {
  const stem = name
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, "-")
    .slice(0, 60)
    .replace(/-$/, "");
  const isTaken = (id: string) =>
    findBuiltin(id) !== undefined || policy.rules.some((other) => other.id === id);
  let id = stem;
  for (let number = 2; isTaken(id); number++) id = `${stem}-${number}`;
  return { kind: "add", rule: { id, ...rule } };
}

interface KeyCount {
  repoId: number;
  key: string;
  count: number;
}

/** A measure's counts by repository and key: all that there are, or just those of some keys or one part. */
export async function countKeys(
  slice: Slice,
  measure: MeasureName,
  only: { keys?: string[]; part?: string } = {},
): Promise<KeyCount[]> {
  if (only.keys?.length === 0) return [];
  return queryMany<KeyCount>(sql`
    SELECT repo_id AS "repoId", key, sum(count)::int AS count FROM (${measured(slice, [measure], { keys: only.keys && [...new Set(only.keys)] })}) m
    WHERE ${only.part === undefined ? sql`true` : sql`part = ${only.part}`}
    GROUP BY 1, 2`);
}

/** Gives a look-up of a measure's counts for these keys. */
export async function lookUpCounts(slice: Slice, measure: MeasureName, keys: string[]) {
  const rows = await countKeys(slice, measure, { keys });
  const counts = new Map(rows.map(({ repoId, key, count }) => [`${repoId} ${key}`, count]));
  return (repoId: number, key: string) => counts.get(`${repoId} ${key}`) ?? 0;
}

/** Gives each row its repository. */
export function withRepos<Row extends { repoId: number }>(
  rows: Row[],
  repos: RepoPolicy[],
): (Row & { repo: RepoPolicy })[] {
  const byId = new Map(repos.map((repo) => [repo.id, repo]));
  return rows.flatMap((row) => {
    const repo = byId.get(row.repoId);
    return repo ? [{ ...row, repo }] : [];
  });
}
