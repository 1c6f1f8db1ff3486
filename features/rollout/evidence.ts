import { millisecondsInDay } from "date-fns/constants";
import type { Stage } from "@/core/policy";
import { allTime, countsToward, measured, ofContext } from "@/features/analytics";
import { listRepoPolicies } from "@/features/backtest";
import { listRepos } from "@/features/repos";
import { db, queryMany, raw, type Sql, sql, type Transaction } from "@/server/database";
import { judgeReadiness, NEEDED, type Readiness, type Tally } from "./readiness";
import { listStandings, type Standing } from "./rule-history";

/** How far a rule or a gate has come. */
export interface Progress {
  stage: Stage;
  stageSince: string;
  evidenceSince: string;
  readiness: Readiness;
}

export interface Evidence extends Tally, Progress {
  repoId: number;
  rule: string;
}

export type ReadyRule = Evidence & { repo: string };

export const EVIDENCE_PARTS = ["all", "wrong", "repeated", "dropped"] as const;

/** A query for the real hits that these rules of one repository had at their present stage, with their present matcher. */
function hitsOf(standings: Standing[]): Sql {
  const [first] = standings;
  const since = new Date(
    Math.min(Date.now(), ...standings.map(({ hitsSince }) => hitsSince?.getTime() ?? 0)),
  );
  return sql`
    SELECT e.id, e.at, s."repoId", s.rule, person_id, marks.event_id IS NOT NULL AS is_wrong,
      lead(true, 1, false) OVER (PARTITION BY s."repoId", s.rule, session_id ORDER BY e.at, e.id) AS is_repeated
    FROM (
      SELECT id, at, session_id, scope_id, context_id, unnest(rules) AS rule, unnest(stages) AS stage FROM events
      WHERE ${countsToward("hits", standings.length === 1 ? first?.rule : undefined)} AND NOT is_imported 
        AND at >= ${since} AND scope_id = ANY (ARRAY(SELECT id FROM scopes WHERE repo_id = ${first?.repoId ?? 0}))
    ) e
    JOIN scopes ON scopes.id = scope_id
    JOIN json_to_recordset(${JSON.stringify(standings)}::json) AS s ("repoId" int, rule text, stage text, "hitsSince" timestamptz, "staleHashes" text[])
      ON s."repoId" = scopes.repo_id AND s.rule = e.rule AND s.stage = e.stage
    LEFT JOIN (SELECT event_id, rule FROM wrong_hits) marks ON marks.event_id = e.id AND marks.rule = e.rule
    WHERE e.at >= coalesce("hitsSince", '-infinity') AND coalesce(${raw(ofContext("policy_hash"))}, '') <> ALL ("staleHashes")`;
}

/** The evidence for each of a repository's published rules. */
export async function listEvidence(client: Transaction, repoId: number): Promise<Evidence[]> {
  return gatherEvidence(client, await listStandings(client, repoId));
}

export const daysSince = (date: Date) =>
  Math.max(0, Math.floor((Date.now() - date.getTime()) / millisecondsInDay));

export function progressOf({ stage, stageSince, evidenceSince }: Standing, readiness: Readiness): Progress {
  return {
    stage,
    stageSince: stageSince.toISOString(),
    evidenceSince: evidenceSince.toISOString(),
    readiness,
  };
}

/** The people who work in a repository, or one where nobody is known to. */
export async function countTeam(client: Transaction, repoId: number): Promise<number> {
  const [team] = await client.$queryRaw<{ size: number }[]>`
    SELECT count(DISTINCT person_id)::int AS size
    FROM checkouts JOIN tokens ON tokens.id = token_id JOIN people ON people.id = person_id
    WHERE is_person AND repo_id = ${repoId} GROUP BY repo_id`;
  return team?.size ?? 1;
}

async function gatherEvidence(client: Transaction, standings: Standing[]): Promise<Evidence[]> {
  const tallies = await client.$queryRaw<(Tally & { repoId: number; rule: string })[]>`
    SELECT "repoId", rule, count(*)::int AS hits, (count(DISTINCT person_id) FILTER (WHERE is_person))::int AS people,
      (count(*) FILTER (WHERE is_wrong))::int AS wrong, (count(*) FILTER (WHERE is_repeated))::int AS repeated
    FROM (${hitsOf(standings)}) hits JOIN people ON people.id = person_id GROUP BY 1, 2`;
  const teamSize = await countTeam(client, standings[0]?.repoId ?? 0);
  return standings.map((standing) => {
    const { repoId, rule, stage, evidenceSince } = standing;
    const tally = tallies.find((each) => each.rule === rule) ?? { hits: 0, people: 0, wrong: 0, repeated: 0 };
    const readiness = judgeReadiness(stage, daysSince(evidenceSince), tally, teamSize);
    return { ...tally, repoId, rule, ...progressOf(standing, readiness) };
  });
}

/** Different rules that are ready, those that have been through a warning first. */
export async function listReadyRules(repoId: number | undefined, limit: number): Promise<ReadyRule[]> {
  // Rollups know nothing of matchers or marks, but they rule out most rules without reading an event.
  const counts = await queryMany<{ key: string; hits: number }>(sql`
    SELECT concat_ws(':', repo_id, key, part) AS key, sum(count)::int AS hits
    FROM (${measured(await allTime(repoId), ["hits"])}) m GROUP BY 1`);
  const hitCounts = new Map(counts.map(({ key, hits }) => [key, hits]));
  const candidates = (await listRepoPolicies(repoId))
    .flatMap(({ id, policy }) =>
      policy.rules.map(({ id: rule, stage }) => ({
        id,
        rule,
        stage,
        hits: hitCounts.get(`${id}:${rule}:${stage}`) ?? 0,
      })),
    )
    .filter(({ stage, hits }) => stage !== "block" && hits >= NEEDED.hits)
    .sort((a, b) => Number(a.stage === "log") - Number(b.stage === "log") || b.hits - a.hits);

  async function gatherFor(id: number): Promise<Evidence[]> {
    const standings = (await listStandings(db(), id)).filter(
      ({ rule, evidenceSince }) =>
        daysSince(evidenceSince) >= NEEDED.days &&
        candidates.some((each) => each.id === id && each.rule === rule),
    );
    return standings.length > 0 ? gatherEvidence(db(), standings) : [];
  }

  const labels = new Map((await listRepos()).map(({ id, label }) => [id, label]));
  const ready: ReadyRule[] = [];
  const gathered = new Map<number, Evidence[]>();
  for (const { id, rule } of candidates) {
    if (ready.length === limit) break;
    if (ready.some((each) => each.rule === rule)) continue;
    if (!gathered.has(id)) gathered.set(id, await gatherFor(id));
    const evidence = gathered.get(id)?.find((each) => each.rule === rule);
    if (evidence?.readiness.isReady) ready.push({ ...evidence, repo: labels.get(id) ?? "" });
  }
  return ready;
}

/** A condition on `events`: the hits behind one of a rule's figures. `dropped` ones were not repeated. */
export async function isEvidence(
  repoId: number,
  rule: string,
  part: (typeof EVIDENCE_PARTS)[number],
): Promise<Sql> {
  const standings = (await listStandings(db(), repoId)).filter((standing) => standing.rule === rule);
  const condition = {
    all: sql`true`,
    wrong: sql`is_wrong`,
    repeated: sql`is_repeated`,
    dropped: sql`NOT is_repeated`,
  }[part];
  return sql`id IN (SELECT id FROM (${hitsOf(standings)}) hits WHERE ${condition})`;
}
