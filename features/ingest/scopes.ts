import { prepared, toJson, type Transaction } from "@/server/database";
import type { PlacedEvent } from "./event-row";

/** A scope's values share one index entry, which Postgres limits to about 2,700 bytes. */
const MAX_FOLDER_LENGTH = 400;

/** How often, in a scope's events, to ask whether its filters have grown enough to need rollups. */
const GROWTH_STEP = 256;

export const folderOf = ({ folder }: PlacedEvent) => folder.slice(0, MAX_FOLDER_LENGTH);

/** The scopes of one batch's events. */
export class Scopes {
  private readonly byKey = new Map<
    string,
    { place: number; repo_id: number; folder: string; branch: string; added: number }
  >();

  /** Counts the event toward its scope, and gives that scope's place among the batch's, from 1. */
  add(event: PlacedEvent): number {
    const { repoId, branch = "" } = event;
    const folder = folderOf(event);
    const key = `${repoId}\0${folder}\0${branch}`.toWellFormed();
    let scope = this.byKey.get(key);
    if (!scope)
      this.byKey.set(
        key,
        (scope = { place: this.byKey.size + 1, repo_id: repoId, folder, branch, added: 0 }),
      );
    scope.added++;
    return scope.place;
  }

  /** Adds the counts, and any scopes that are new. Gives the id at each place, and the ids that grew a step. */
  async store(transaction: Transaction, personId: number) {
    const stored = await transaction.$queryRaw<{ id: number; events: number; added: number }[]>(prepared`
      WITH batch AS (
        SELECT * FROM json_to_recordset(${toJson([...this.byKey.values()])}::json) AS s (place int, repo_id int, folder text, branch text, added int)
      ), known AS (
        UPDATE scopes SET events = events + added FROM batch
        WHERE person_id = ${personId} AND (scopes.repo_id, scopes.folder, scopes.branch) = (batch.repo_id, batch.folder, batch.branch)
        RETURNING scopes.*
      ), new AS (
        INSERT INTO scopes (person_id, repo_id, folder, branch, events) SELECT ${personId}, repo_id, folder, branch, added FROM batch
        WHERE (repo_id, folder, branch) NOT IN (SELECT repo_id, folder, branch FROM known) RETURNING *
      )
      SELECT id, events::float8, added FROM (TABLE known UNION ALL TABLE new) both_kinds
      JOIN batch USING (repo_id, folder, branch) ORDER BY place`);
    const grown = stored.filter(
      ({ events, added }) => Math.ceil(events / GROWTH_STEP) > Math.ceil((events - added) / GROWTH_STEP),
    );
    return { scopeIds: stored.map(({ id }) => id), grownIds: grown.map(({ id }) => id) };
  }
}
