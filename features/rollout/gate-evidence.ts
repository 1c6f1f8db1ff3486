import { type Gate, listPatterns, type Policy, stageOfGate } from "@/core/policy";
import { countsToward, ofContext } from "@/features/analytics";
import { raw, type Transaction } from "@/server/database";
import { countTeam, daysSince, type Progress, progressOf } from "./evidence";
import { type GateTally, judgeGateReadiness } from "./readiness";
import { listStandings } from "./rule-history";

export type GateEvidence = Progress & GateTally & { gate: string };

/** Claude Code reports nothing of a prompt, and a session's start cannot be held. */
export const isCheck = ({ prompt, on }: Gate) => prompt === undefined && on !== "session-start";

/** What a gate checks, without its stage, its limits and its words. */
export function checkOf(gate: Gate | undefined): string | undefined {
  return (
    gate && JSON.stringify([gate.on, gate.run, gate.cwd, listPatterns(gate.files), listPatterns(gate.agent)])
  );
}

const listChecks = ({ gates = [] }: Policy) =>
  gates.filter(isCheck).map((gate) => ({ id: gate.id, stage: stageOfGate(gate), matcher: checkOf(gate) }));

/** The runs that each of a repository's published checks had at its present stage, with its present command. */
export async function listGateEvidence(client: Transaction, repoId: number): Promise<GateEvidence[]> {
  const standings = await listStandings(client, repoId, listChecks);
  const since = new Date(
    Math.min(Date.now(), ...standings.map(({ hitsSince }) => hitsSince?.getTime() ?? 0)),
  );
  const tallies = await client.$queryRaw<(GateTally & { gate: string })[]>`
    SELECT s.rule AS gate, count(*)::int AS runs, (count(DISTINCT person_id) FILTER (WHERE is_person))::int AS people,
      (count(*) FILTER (WHERE run ->> 'result' = 'passed'))::int AS passed,
      (count(*) FILTER (WHERE run ->> 'result' IN ('timeout', 'missing')))::int AS faults
    FROM (
      SELECT at, scope_id, context_id, detail, extra -> 'gate' AS run FROM events
      WHERE ${countsToward("gate-runs")} AND at >= ${since}
        AND (scope_id IN (SELECT id FROM scopes WHERE repo_id = ${repoId})) IS TRUE
    ) e
    JOIN json_to_recordset(${JSON.stringify(standings)}::json) AS s (rule text, stage text, "hitsSince" timestamptz, "staleHashes" text[])
      ON s.rule = e.detail AND s.stage = run ->> 'stage'
    JOIN scopes ON scopes.id = scope_id JOIN people ON people.id = person_id
    WHERE e.at >= coalesce("hitsSince", '-infinity') AND coalesce(${raw(ofContext("policy_hash"))}, '') <> ALL ("staleHashes")
    GROUP BY 1`;
  const teamSize = await countTeam(client, repoId);
  return standings.map((standing) => {
    const { rule: gate, stage, evidenceSince } = standing;
    const tally = tallies.find((each) => each.gate === gate) ?? {
      gate,
      runs: 0,
      people: 0,
      passed: 0,
      faults: 0,
    };
    return {
      ...tally,
      ...progressOf(standing, judgeGateReadiness(stage, daysSince(evidenceSince), tally, teamSize)),
    };
  });
}
