import { MEASURE_IDS } from "@/features/analytics/measure-ids";
import { MEASURE_NAMES, type MeasureName } from "@/features/analytics/measure-names";
import { MEASURES } from "@/features/analytics/measures";
import type { Query } from "./cluster";

/** Works out one measure's rollups from its definition and the raw events, with none of the code that keeps them. */
function expectedRows(name: MeasureName): string {
  const { where, key = "''", keys, part = "''", amount = "NULL", ...kept } = MEASURES[name];
  // Minutes, whether by repository, and in which kinds of segment.
  const coarse = kept.isUnsegmented ? "{team}" : "{team,filter}";
  const levels = kept.isCharted
    ? `(1440, true, '${coarse}'), (15, true, '{team,repo}'), (15, false, '{team,filter}')`
    : `(10080, true, '${coarse}'), (1440, true, '${coarse}')`;
  return `
    SELECT segments.id, minutes, CASE WHEN is_by_repo THEN scopes.repo_id ELSE 0 END,
      date_bin(make_interval(mins => minutes), at, 'epoch'), key, part, count(*)::int, sum(amount),
      ${kept.countsPeople ? "array_agg(DISTINCT scopes.person_id ORDER BY scopes.person_id)" : "'{}'::int[]"}
    FROM (
      SELECT at, scope_id, (${keys ? "key" : key})::text COLLATE "C" AS key, (${part})::text COLLATE "C" AS part,
        (${amount})::numeric AS amount
      FROM events ${keys ? `, unnest(${keys}) WITH ORDINALITY AS k (key, place)` : ""} WHERE ${where}
    ) counted
    JOIN scopes ON scopes.id = scope_id
    JOIN segments ON (segments.person_id = scopes.person_id) IS NOT FALSE
      AND (segments.folder = scopes.folder) IS NOT FALSE AND (segments.branch = scopes.branch) IS NOT FALSE
      AND (segments.repo_id = scopes.repo_id) IS NOT FALSE
    JOIN (VALUES ${levels}) levels (minutes, is_by_repo, kinds)
      ON CASE WHEN segments.id = 0 THEN 'team' WHEN segments.repo_id IS NULL THEN 'filter' ELSE 'repo' END = ANY (kinds::text[])
    GROUP BY 1, 2, 3, 4, 5, 6`;
}

const storedRows = (name: MeasureName) => `
  SELECT segment_id, minutes::int, repo_id, bucket, key, part, count, amount,
    ARRAY(SELECT id FROM generate_series(0, length(people) - 1) id WHERE get_bit(people, id) = 1)
  FROM rollups WHERE measure = ${MEASURE_IDS[name]}`;

/** Compares every row of every measure and segment, both ways: counts, amounts and people. */
export async function compareRollups(query: Query) {
  const result = { rows: 0, differing: 0, segments: 0, emptyMeasures: [] as string[] };
  await query("ANALYZE");
  for (const name of MEASURE_NAMES) {
    const [found] = await query<{ rows: number; differing: number }>(`
      WITH expected AS (${expectedRows(name)}), stored AS (${storedRows(name)})
      SELECT (SELECT count(*)::int FROM expected) AS rows, count(*)::int AS differing
      FROM ((TABLE expected EXCEPT ALL TABLE stored) UNION ALL (TABLE stored EXCEPT ALL TABLE expected)) differences`);
    result.rows += found?.rows ?? 0;
    result.differing += found?.differing ?? 0;
    if (!found?.rows) result.emptyMeasures.push(name);
  }
  const miscounted = await query(
    "SELECT id FROM scopes WHERE events <> (SELECT count(*) FROM events WHERE scope_id = scopes.id)",
  );
  result.differing += miscounted.length;
  result.segments = (await query("SELECT DISTINCT segment_id FROM rollups")).length;
  return result;
}
