import { withFacts, type WithPackedFacts } from "@/core/events/pack-facts";
import { groupBy } from "@/core/group-by";
import { describeRule, type Policy } from "@/core/policy";
import { ofContext } from "@/features/analytics";
import { idArray, prepared, raw, replaceRows, sql, type Statements, uuidArray } from "@/server/database";
import { type Moment, readWhatNext } from "./what-next";

/** More than enough for the calls that are looked at, with a subagent's in between. */
const MAX_LATER = 200;

type Row = Moment & { sessionId: number; rule: string | null; policy: Policy | null };

/** Works out afresh what followed each refusal in these sessions, so that the order of arrival cannot matter. */
export async function recomputeNextSteps(transaction: Statements, sessionIds: number[]): Promise<void> {
  // `|| ''` and `OFFSET 0` keep Postgres to the index of sessions, whatever it knew of the table when it made its plan.
  const stored = await transaction.$queryRaw<WithPackedFacts<Row>[]>(prepared`
    SELECT id::text, session_id AS "sessionId", kind, status, refused_by AS "refusedBy", refused_rule AS rule, tool, families,
      extra -> 'subagent' ->> 'id' AS subagent, facts, target,
      CASE WHEN refused_rule IS NOT NULL THEN (
        SELECT body FROM policies JOIN scopes USING (repo_id) WHERE scopes.id = scope_id AND hash = ${raw(ofContext("policy_hash"))}
      ) END AS policy
    FROM (
      SELECT session_id AS refusing, min(at) AS since FROM events WHERE session_id = ANY (${idArray(sessionIds)}) AND status || '' = 'refused' GROUP BY 1
    ) firsts, LATERAL (
      SELECT * FROM events WHERE session_id = refusing AND at >= since
        AND kind || '' IN ('outcome', 'prompt', 'stop', 'subagent-stop', 'session-end') OFFSET 0
    ) later ORDER BY at, id`);
  if (stored.length === 0) return;
  const rows = stored.map(withFacts);

  const refusals = [...groupBy(rows, ({ sessionId }) => sessionId).values()].flatMap((moments) =>
    moments.flatMap((moment, index) => {
      if (moment.status !== "refused") return [];
      const { id, rule, policy } = moment;
      const advice =
        rule === null
          ? undefined
          : describeRule(policy?.rules.find((each) => each.id === rule) ?? { id: rule }).instead;
      return [
        { eventId: id, next: readWhatNext(moment, moments.slice(index + 1, index + 1 + MAX_LATER), advice) },
      ];
    }),
  );
  await replaceRows(
    transaction,
    "next_steps",
    sql`event_id = ANY (${uuidArray(refusals.map(({ eventId }) => eventId))})`,
    refusals.flatMap(({ eventId, next }) =>
      next ? { event_id: eventId, step: next.step, next_id: next.nextId } : [],
    ),
  );
}

/** A policy can arrive after the events that it judged, and its rules' advice is what tells a suggested way. */
export async function recomputeNextStepsUnder(transaction: Statements, policyHash: string): Promise<void> {
  const sessions = await transaction.$queryRaw<{ id: number }[]>(sql`
    SELECT id FROM sessions WHERE id IN (SELECT session_id FROM events WHERE status = 'refused' AND context_id IN (SELECT id FROM contexts WHERE policy_hash = ${policyHash}))
    ORDER BY key FOR NO KEY UPDATE`);
  await recomputeNextSteps(
    transaction,
    sessions.map(({ id }) => id),
  );
}
