import { raw, type Sql, sql, type Statements } from "@/server/database";
import { grainsOf, QUARTER } from "./grains";
import { MEASURE_IDS } from "./measure-ids";
import { MEASURE_NAMES, type MeasureName } from "./measure-names";
import { countedRows, MEASURES } from "./measures";

/** The rows that each kind of segment keeps of each measure: their length, and whether they are by repository. */
const LEVELS = MEASURE_NAMES.flatMap((name) => {
  const { countsPeople = false, isUnsegmented = false } = MEASURES[name];
  const level = (minutes: number, isByRepo: boolean, kinds: string[]) =>
    kinds.map((kind) => `('${kind}', ${MEASURE_IDS[name]}, ${minutes}, ${isByRepo}, ${countsPeople})`);
  return grainsOf(name).flatMap((minutes) =>
    minutes === QUARTER
      ? [...level(minutes, false, ["team", "filter"]), ...level(minutes, true, ["team", "repo"])]
      : level(minutes, true, isUnsegmented ? ["team"] : ["team", "filter"]),
  );
}).join(", ");

const CHARTED_IDS = MEASURE_NAMES.filter((name) => MEASURES[name].isCharted).map((name) => MEASURE_IDS[name]);
const FINEST_GRAIN = `CASE WHEN measure IN (${CHARTED_IDS.join(", ")}) THEN interval '15 minutes' ELSE '24 hours' END`;

/** A condition on `scopes` and `segments`. */
export const IS_IN_SEGMENT = ["person_id", "folder", "branch", "repo_id"]
  .map((column) => `scopes.${column} = coalesce(segments.${column}, scopes.${column})`)
  .join(" AND ");

interface Change {
  /** Whose events they all are. */
  personId: number;
  /** 0 changes no count, and only notes the person. */
  sign?: 1 | 0 | -1;
  /** By default, every segment that the events are in. */
  segmentId?: number;
  /** By default, every measure. */
  measures?: MeasureName[] | undefined;
}

/** Nearly all batches share some rows, so they take turns at all of them until they commit, and cannot deadlock. */
const TAKE_TURN = "pg_advisory_xact_lock(5, 0)";

/** A statement that adds the events of the query `source` to the rollups. */
export function addToRollups(
  source: Sql,
  { personId, sign = 1, segmentId, measures = MEASURE_NAMES }: Change,
): Sql {
  return sql`
    INSERT INTO rollups (segment_id, minutes, measure, repo_id, bucket, key, part, count, amount, people)
    WITH finest AS MATERIALIZED (
      SELECT measure, date_bin(${raw(FINEST_GRAIN)}, at, 'epoch') AS bucket, scope_id, key, part, count(*)::int AS count, sum(amount) AS amount
      FROM (${countedRows(source, measures)}) counted GROUP BY 1, 2, 3, 4, 5
    ), places AS MATERIALIZED (
      SELECT scopes.id AS scope_id, scopes.repo_id, segments.id AS segment_id,
        CASE WHEN segments.id = 0 THEN 'team' WHEN segments.repo_id IS NULL THEN 'filter' ELSE 'repo' END AS kind
      FROM scopes JOIN segments ON ${raw(IS_IN_SEGMENT)}
      WHERE scopes.id = ANY (ARRAY(SELECT DISTINCT scope_id FROM finest)) AND segments.id = coalesce(${segmentId ?? null}::int, segments.id)
    ), sums AS MATERIALIZED (
      SELECT segment_id, minutes, measure, CASE WHEN is_by_repo THEN repo_id ELSE 0 END,
        date_bin(minutes * interval '1 minute', bucket, 'epoch'), key, part, ${raw(`${sign} * sum(count) AS count, ${sign} * sum(amount) AS amount`)},
        CASE WHEN bool_or(counts_people) THEN (SELECT with_person('', ${personId})) END AS people
      FROM finest JOIN places USING (scope_id)
      JOIN (VALUES ${raw(LEVELS)}) levels (kind, measure, minutes, is_by_repo, counts_people) USING (kind, measure)
      GROUP BY 1, 2, 3, 4, 5, 6, 7 ORDER BY 1, 2, 3, 5, 4, 6, 7
    )
    SELECT * FROM sums WHERE (SELECT ${raw(TAKE_TURN)} IS NOT NULL FROM sums LIMIT 1)
    ON CONFLICT (segment_id, minutes, measure, bucket, repo_id, key, part) DO UPDATE SET
      count = rollups.count + excluded.count,
      amount = coalesce(rollups.amount + excluded.amount, rollups.amount, excluded.amount),
      people = CASE WHEN rollups.people IS NOT NULL THEN with_person(rollups.people, ${personId}) END`;
}

/** Runs a statement that deletes some of one person's events and returns them, and takes them out of the rollups. */
export async function takeFromRollups(
  transaction: Statements,
  removal: Sql,
  personId: number,
): Promise<void> {
  const [{ emptied }] = await transaction.$queryRaw<[{ emptied: string | null }]>(sql`
    WITH removed AS (${removal}), changed AS (${addToRollups(sql`TABLE removed`, { personId, sign: -1 })} RETURNING ctid AS place, count)
    SELECT array_agg(place)::text AS emptied FROM changed WHERE count = 0`);
  await transaction.$executeRaw(sql`DELETE FROM rollups WHERE ctid = ANY (${emptied}::tid[])`);
}
