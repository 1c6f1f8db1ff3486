import { EDIT_TOOLS, type HookEvent, type Run } from "@/core/events/schema";
import { countsToward } from "@/features/analytics";
import type { Transaction } from "@/server/database";
import { type CheckRun, type Edit, findEpisodes } from "./find-episodes";

interface StepRow {
  id: string;
  at: Date;
  sessionId: number;
  scopeId: number;
  path: string | null;
  checks: Run[] | null;
  namedPaths: string[] | null;
}

export function canChangeEpisodes({ call, outcome }: HookEvent): boolean {
  if (!call || !outcome) return false;
  return EDIT_TOOLS.some((tool) => tool === call.tool) || (call.runs ?? []).some((run) => run.check);
}

/** Works the sessions' episodes out afresh, so that the order in which events arrived cannot matter. */
export async function recomputeEpisodes(transaction: Transaction, sessionIds: number[]): Promise<void> {
  if (sessionIds.length === 0) return;
  const isEdit = countsToward("edits");
  const rows = await transaction.$queryRaw<StepRow[]>`
    SELECT id, at, session_id AS "sessionId", scope_id AS "scopeId", edited_paths[1] AS path,
      extra -> 'checks' AS checks, extra -> 'namedPaths' AS "namedPaths"
    FROM events WHERE session_id = ANY (${sessionIds}) AND (${isEdit} OR extra ? 'checks')
    ORDER BY at, id`;
  const steps = new Map<number, (Edit | CheckRun)[]>(sessionIds.map((id) => [id, []]));
  for (const row of rows) steps.get(row.sessionId)?.push(...toSteps(row));

  await transaction.episode.deleteMany({ where: { sessionId: { in: sessionIds } } });
  await transaction.episode.createMany({
    data: [...steps].flatMap(([sessionId, sessionSteps]) =>
      findEpisodes(sessionSteps).map(({ cause, broke, failures, fix }, ordinal) => ({
        sessionId,
        ordinal,
        scopeId: (cause?.edit ?? broke).scopeId,
        path: cause?.edit.path,
        blame: cause?.blame,
        family: broke.check.family,
        editId: cause?.edit.id,
        checkId: broke.id,
        fixId: fix?.id,
        failures,
        brokeAt: broke.at,
        fixedAt: fix?.at,
      })),
    ),
  });
}

function toSteps({ id, at, scopeId, path, checks, namedPaths }: StepRow): (Edit | CheckRun)[] {
  // A file outside the repository, such as a scratch script, is no part of what its checks check.
  if (path !== null) return /^(~\/|\/|[a-z]:\/)/i.test(path) ? [] : [{ id, at, scopeId, path }];
  return (checks ?? []).flatMap(({ family, check, result }) =>
    check
      ? [
          {
            id,
            at,
            scopeId,
            check: { family, ...check },
            hasPassed: result === "passed",
            namedPaths: namedPaths ?? [],
          },
        ]
      : [],
  );
}
