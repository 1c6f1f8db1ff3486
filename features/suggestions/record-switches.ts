import { unpackFacts, type WithPackedFacts } from "@/core/events/pack-facts";
import { idArray, prepared, replaceRows, sql, type Statements, uuidArray } from "@/server/database";
import { type Attempt, isSamePurpose, readWay } from "./ways";

/** The calls that succeed after a failure, and the minutes after it, in which the better way must come. */
const NEXT_CALLS = 4;
const NEXT_MINUTES = 5;

/** A failure that names the repository's files is about the code, unless it says that something is not installed. */
const NOT_INSTALLED = "not found|No module named|Cannot find (module|package)";

interface Failure extends WithPackedFacts<Attempt> {
  id: string;
  at: string;
  session_id: number;
  scope_id: number;
  /** The shell calls that succeeded next, up to the first edit. */
  next: WithPackedFacts<Attempt>[] | null;
}

/** A command that failed, and another way to do the same that then worked. */
export interface Switch {
  failure: Attempt;
  working: Attempt;
  tried: string[];
  works: string[];
}

const toAttempt = ({ family, facts, target, checks }: WithPackedFacts<Attempt>): Attempt => ({
  family,
  facts: unpackFacts(facts, target),
  checks,
});

function findSwitch({ next, ...stored }: Failure): Switch | undefined {
  const failure = toAttempt(stored);
  const tried = next && readWay(failure);
  if (!tried) return undefined;
  for (const working of next.map(toAttempt)) {
    const works = readWay(working);
    // It worked when tried again, so the way was not at fault.
    if (works?.words.join() === tried.words.join()) break;
    if (works && isSamePurpose(tried, works))
      return { failure, working, tried: tried.words, works: works.words };
  }
  return undefined;
}

/** Works out afresh what followed each failure that these sessions' events since `sinceMs` could bear on. */
export async function recordSwitches(
  transaction: Statements,
  sessionIds: number[],
  sinceMs: number,
): Promise<void> {
  const earliest = new Date(sinceMs - NEXT_MINUTES * 60_000);
  const [{ found }] = await transaction.$queryRaw<[{ found: string }]>(prepared`
    SELECT coalesce(json_agg(followed), '[]')::text AS found FROM (
      SELECT id, at, session_id, scope_id, families[1] AS family, facts, target, extra -> 'checks' AS checks, next
      FROM unnest(${idArray(sessionIds)}) changed, LATERAL (
        SELECT * FROM events WHERE session_id = changed AND hour_of(at) >= hour_of(${earliest}) AND at >= ${earliest} AND status || '' = 'failed'
          AND cardinality(families) = 1 AND failed_families IS NOT NULL
          AND (coalesce(extra -> 'namedPaths', '[]') = '[]' OR extra ->> 'excerpt' ~* ${NOT_INSTALLED}) OFFSET 0
      ) f, LATERAL (
        SELECT json_agg(json_build_object('family', families[1], 'facts', facts, 'target', target, 'checks', extra -> 'checks') ORDER BY at) AS next
        FROM (
          SELECT *, bool_or(edited_paths IS NOT NULL) OVER (ORDER BY at) AS is_after_edit FROM (
            SELECT at, families, failed_families, edited_paths, facts, target, extra FROM events o
            WHERE o.status = 'ok' AND o.session_id = f.session_id AND o.at > f.at AND o.at < f.at + ${NEXT_MINUTES} * interval '1 minute'
              AND hour_of(o.at) BETWEEN hour_of(f.at) AND hour_of(f.at + ${NEXT_MINUTES} * interval '1 minute') AND o.at >= ${earliest}
            ORDER BY o.at LIMIT ${NEXT_CALLS}
          ) soon
        ) marked WHERE NOT is_after_edit AND cardinality(families) = 1 AND failed_families IS NULL
      ) following
    ) followed`);
  const failures: Failure[] = JSON.parse(found);
  if (failures.length === 0) return;
  const rows = failures.flatMap((failure) => {
    const detail = findSwitch(failure);
    const { id, at, session_id, scope_id } = failure;
    return detail
      ? [
          {
            event_id: id,
            at,
            session_id,
            scope_id,
            tried: detail.tried.join(" "),
            works: detail.works.join(" "),
            detail,
          },
        ]
      : [];
  });
  await replaceRows(
    transaction,
    "switches",
    sql`event_id = ANY (${uuidArray(failures.map(({ id }) => id))})`,
    rows,
  );
}
