import { db, idArray, join, prepared, raw, sql, type Transaction } from "@/server/database";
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
];

/** Sets these advisory locks apart from any others. */
const HISTORY_LOCK = 4;

interface Segment {
  personId: number | null;
  folder: string | null;
  branch: string | null;
}

/** Whatever changes stored events holds this until it commits: for one person's events, or else for everyone's. */
export async function lockHistory(transaction: Transaction, personId?: number | null): Promise<void> {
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
    const value = (column: string, type: string) =>
      `${columns.includes(column) ? column : `NULL::${type}`} AS ${column}`;
    const isSame = (column: string) =>
      `s.${column} ${columns.includes(column) ? `= due.${column}` : "IS NULL"}`;
    return sql`SELECT person_id AS "personId", folder, branch FROM (
        SELECT DISTINCT ${raw(`${value("person_id", "int")}, ${value("folder", "text")}, ${value("branch", "text")}`)}
        FROM scopes WHERE id = ANY (${idArray(scopeIds)})
      ) due WHERE ${raw(`CASE WHEN EXISTS (SELECT FROM segments s WHERE ${["person_id", "folder", "branch"].map(isSame).join(" AND ")})
        THEN false ELSE (SELECT sum(events) FROM scopes s WHERE ${columns.map(isSame).join(" AND ")}) >= ${minEvents} END`)}`;
  });
  for (const segment of await db().$queryRaw<Segment[]>(prepared`${join(queries, " UNION ALL ")}`))
    await addSegment(segment);
}

async function addSegment({ personId, folder, branch }: Segment): Promise<void> {
  await db().$transaction(async (transaction) => {
    await lockHistory(transaction, personId);
    const people = await transaction.$queryRaw<{ segmentId: number; personId: number; scopeIds: number[] }[]>`
      WITH segments AS (
        INSERT INTO segments (person_id, folder, branch) VALUES (${personId}, ${folder}, ${branch}) ON CONFLICT DO NOTHING RETURNING *
      )
      SELECT segments.id AS "segmentId", scopes.person_id AS "personId", array_agg(scopes.id) AS "scopeIds"
      FROM segments JOIN scopes ON ${raw(IS_IN_SEGMENT)} GROUP BY 1, 2`;
    for (const { scopeIds, ...change } of people)
      await transaction.$executeRaw(
        addToRollups(sql`(SELECT * FROM events WHERE scope_id = ANY (${idArray(scopeIds)}))`, change),
      );
  });
}
