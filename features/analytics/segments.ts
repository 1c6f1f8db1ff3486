import { db, idArray, inPipeline, prepared, raw, sql, type Statements } from "@/server/database";
import { MEASURE_NAMES } from "./measure-names";
import { MEASURES } from "./measures";
import { addToRollups, IS_IN_SEGMENT } from "./write-rollups";

/**
 * The filters that can have rollups, and how many events make each worth them. Fewer are counted afresh, since most
 * branches and folders would have about as many rows of rollups as events.
 */
const SHAPES = [
  { columns: ["person_id"], minEvents: 20_000 },
  { columns: ["folder"], minEvents: 20_000 },
  { columns: ["branch"], minEvents: 20_000 },
  { columns: ["folder", "branch"], minEvents: 300_000 },
].flatMap(({ columns, minEvents }) => [
  { columns, minEvents },
  { columns: [...columns, "repo_id"], minEvents: Math.max(minEvents, 200_000) },
]);

const COLUMN_TYPES = Object.entries({ person_id: "int", folder: "text", branch: "text", repo_id: "int" });

/** Sets these advisory locks apart from any others. */
const HISTORY_LOCK = 4;

interface Segment {
  person_id: number | null;
  folder: string | null;
  branch: string | null;
  repo_id: number | null;
}

/** Whatever changes stored events holds this until it commits: for one person's events, or else for everyone's. */
export async function lockHistory(transaction: Statements, personId?: number | null): Promise<void> {
  await (personId
    ? transaction.$executeRaw(
        prepared`SELECT pg_advisory_xact_lock_shared(${HISTORY_LOCK}::int, 0), pg_advisory_xact_lock(${HISTORY_LOCK}::int, ${personId}::int)`,
      )
    : transaction.$executeRaw(prepared`SELECT pg_advisory_xact_lock(${HISTORY_LOCK}::int, 0)`));
}

/** Starts rollups for each filter that these scopes have taken past its size. */
export async function addDueSegments(scopeIds: number[]): Promise<void> {
  if (scopeIds.length === 0) return;
  const queries = SHAPES.map(({ columns, minEvents }) => {
    const values = COLUMN_TYPES.map(
      ([name, type]) => `${columns.includes(name) ? name : `NULL::${type}`} AS ${name}`,
    );
    const isSame = (name: string) => `s.${name} ${columns.includes(name) ? `= due.${name}` : "IS NULL"}`;
    return `SELECT * FROM (SELECT DISTINCT ${values.join(", ")} FROM grown) due
      WHERE CASE WHEN EXISTS (SELECT FROM segments s WHERE ${COLUMN_TYPES.map(([name]) => isSame(name)).join(" AND ")})
        THEN false ELSE (SELECT sum(events) FROM scopes s WHERE ${columns.map(isSame).join(" AND ")}) >= ${minEvents} END`;
  });
  const due = await db().$queryRaw<Segment[]>(prepared`
    WITH grown AS (SELECT * FROM scopes WHERE id IN (SELECT unnest(${idArray(scopeIds)}))) ${raw(queries.join(" UNION ALL "))}`);
  for (const segment of due) await addSegment(segment);
}

async function addSegment(segment: Segment): Promise<void> {
  await inPipeline(async (transaction) => {
    await lockHistory(transaction, segment.person_id);
    const people = await transaction.$queryRaw<
      { segmentId: number; personId: number; scopeIds: number[] }[]
    >(sql`
      WITH segments AS (
        INSERT INTO segments (person_id, folder, branch, repo_id)
        VALUES (${segment.person_id}, ${segment.folder}, ${segment.branch}, ${segment.repo_id}) ON CONFLICT DO NOTHING RETURNING *
      )
      SELECT segments.id AS "segmentId", scopes.person_id AS "personId", array_agg(scopes.id) AS "scopeIds"
      FROM segments JOIN scopes ON ${raw(IS_IN_SEGMENT)} GROUP BY 1, 2`);
    const measures = MEASURE_NAMES.filter((name) =>
      segment.repo_id === null ? !MEASURES[name].isUnsegmented : MEASURES[name].isCharted,
    );
    for (const { scopeIds, ...change } of people) {
      const source = sql`SELECT * FROM events WHERE scope_id = ANY (${idArray(scopeIds)})`;
      await transaction.$executeRaw(prepared`${addToRollups(source, { ...change, measures })}`);
    }
  });
}
