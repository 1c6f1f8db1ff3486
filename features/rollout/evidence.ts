import type { Stage } from "@/core/policy";
import { countsToward } from "@/features/analytics";
import { listRepos } from "@/features/repos";
import { db, type Sql, sql, type Transaction } from "@/server/database";
import { judgeReadiness, type Readiness, type Tally } from "./readiness";
import { listStandings, type Standing } from "./rule-history";

const DAY_MS = 24 * 3600_000;

export interface Evidence extends Tally {
  repoId: number;
  rule: string;
  stage: Stage;
  stageSince: string;
  evidenceSince: string;
  readiness: Readiness;
}

export type ReadyRule = Evidence & { repo: string };

export const EVIDENCE_PARTS = ["all", "wrong", "repeated", "dropped"] as const;

/** A query for the real hits that these rules had at their present stage, with their present matcher. */
function hitsOf(standings: Standing[]): Sql {
  const [first] = standings;
  const isOneRepo = standings.every(({ repoId }) => repoId === first?.repoId);
  return sql`
    SELECT e.id, e.at, s."repoId", s.rule, person_id, marks.event_id IS NOT NULL AS is_wrong,
      lead(true, 1, false) OVER (PARTITION BY s."repoId", s.rule, session_id ORDER BY e.at, e.id) AS is_repeated
    FROM (
      SELECT id, at, session_id, scope_id, policy_hash, unnest(rules) AS rule, unnest(stages) AS stage FROM events
      WHERE ${countsToward("hits", standings.length === 1 ? first?.rule : undefined)} AND NOT is_imported
        AND ${isOneRepo ? sql`scope_id IN (SELECT id FROM scopes WHERE repo_id = ${first?.repoId ?? 0})` : sql`true`}
    ) e
    JOIN scopes ON scopes.id = scope_id
    JOIN json_to_recordset(${JSON.stringify(standings)}::json) AS s ("repoId" int, rule text, stage text, "hitsSince" timestamptz, "staleHashes" text[])
      ON s."repoId" = scopes.repo_id AND s.rule = e.rule AND s.stage = e.stage
    LEFT JOIN (SELECT event_id, rule FROM wrong_hits) marks ON marks.event_id = e.id AND marks.rule = e.rule
    WHERE e.at >= coalesce("hitsSince", '-infinity') AND coalesce(policy_hash, '') <> ALL ("staleHashes")`;
}

/** The evidence for each published rule, in one repository or in all. */
export async function listEvidence(client: Transaction, repoId: number | undefined): Promise<Evidence[]> {
  const standings = await listStandings(client, repoId);
  const tallies = await client.$queryRaw<(Tally & { repoId: number; rule: string })[]>`
    SELECT "repoId", rule, count(*)::int AS hits, count(DISTINCT person_id)::int AS people,
      (count(*) FILTER (WHERE is_wrong))::int AS wrong, (count(*) FILTER (WHERE is_repeated))::int AS repeated
    FROM (${hitsOf(standings)}) hits GROUP BY 1, 2`;
  const teams = await client.$queryRaw<{ repoId: number; size: number }[]>`
    SELECT repo_id AS "repoId", count(DISTINCT person_id)::int AS size FROM checkouts JOIN tokens ON tokens.id = token_id GROUP BY 1`;
  const tallyOf = new Map(tallies.map((tally) => [`${tally.repoId}:${tally.rule}`, tally]));
  const sizeOf = new Map(teams.map((team) => [team.repoId, team.size]));

  return standings.map(({ repoId: id, rule, stage, stageSince, evidenceSince }) => {
    const tally = tallyOf.get(`${id}:${rule}`) ?? { hits: 0, people: 0, wrong: 0, repeated: 0 };
    const days = Math.max(0, Math.floor((Date.now() - evidenceSince.getTime()) / DAY_MS));
    return {
      ...tally,
      repoId: id,
      rule,
      stage,
      stageSince: stageSince.toISOString(),
      evidenceSince: evidenceSince.toISOString(),
      readiness: judgeReadiness(stage, days, tally, sizeOf.get(id) ?? 1),
    };
  });
}

export async function listReadyRules(repoId: number | undefined, limit: number): Promise<ReadyRule[]> {
  const labels = new Map((await listRepos()).map(({ id, label }) => [id, label]));
  const ready = (await listEvidence(db(), repoId)).filter(({ readiness }) => readiness.isReady);
  // Those that have been through a warning come first.
  ready.sort((a, b) => Number(a.stage === "log") - Number(b.stage === "log") || b.hits - a.hits);
  const distinct = ready.filter(
    ({ rule }, index) => ready.findIndex((other) => other.rule === rule) === index,
  );
  return distinct
    .slice(0, limit)
    .map((evidence) => ({ ...evidence, repo: labels.get(evidence.repoId) ?? "" }));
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
  return sql`(at, id) IN (SELECT at, id FROM (${hitsOf(standings)}) hits WHERE ${condition})`;
}
