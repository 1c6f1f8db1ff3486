import { prepared, toJson, type Transaction } from "@/server/database";
import type { PlacedEvent } from "./event-row";

/** A scope's values share one index entry, which Postgres limits to about 2,700 bytes. */
const MAX_FOLDER_LENGTH = 400;

/** How often, in a scope's events, to ask whether its filters have grown enough to need rollups. */
const GROWTH_STEP = 256;

interface Scope {
  id?: number;
  repo_id: number;
  folder: string;
  branch: string;
  added: number;
}

export const folderOf = ({ folder }: PlacedEvent) => folder.slice(0, MAX_FOLDER_LENGTH);

/** Counts the events toward their scopes, adding any that are new. Gives each event's scope, and those that grew a step. */
export async function extendScopes(transaction: Transaction, personId: number, events: PlacedEvent[]) {
  const byKey = new Map<string, Scope>();
  const scopes = events.map((event) => {
    const { repoId, branch = "" } = event;
    const folder = folderOf(event);
    const key = `${repoId}\0${folder}\0${branch}`.toWellFormed();
    const scope = byKey.get(key) ?? { repo_id: repoId, folder, branch, added: 0 };
    byKey.set(key, scope);
    scope.added++;
    return scope;
  });
  const stored = await transaction.$queryRaw<(Required<Scope> & { events: number })[]>(prepared`
    WITH batch AS (
      SELECT * FROM json_to_recordset(${toJson([...byKey.values()])}::json) AS s (repo_id int, folder text, branch text, added int)
    ), known AS (
      UPDATE scopes SET events = events + added FROM batch
      WHERE person_id = ${personId} AND (scopes.repo_id, scopes.folder, scopes.branch) = (batch.repo_id, batch.folder, batch.branch)
      RETURNING scopes.*
    ), new AS (
      INSERT INTO scopes (person_id, repo_id, folder, branch, events) SELECT ${personId}, * FROM batch
      WHERE (repo_id, folder, branch) NOT IN (SELECT repo_id, folder, branch FROM known) RETURNING *
    )
    SELECT id, repo_id, folder, branch, events::float8 FROM (TABLE known UNION ALL TABLE new) both_kinds`);
  const grownIds = stored.flatMap(({ id, repo_id, folder, branch, events: count }) => {
    const scope = byKey.get(`${repo_id}\0${folder}\0${branch}`);
    if (!scope) return [];
    scope.id = id;
    return Math.ceil(count / GROWTH_STEP) > Math.ceil((count - scope.added) / GROWTH_STEP) ? id : [];
  });
  return { scopeIds: scopes.map(({ id }) => id), grownIds };
}
