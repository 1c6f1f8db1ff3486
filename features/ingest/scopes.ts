import { prepared, type Sql, sql, toJson, type Statements } from "@/server/database";
import type { PlacedEvent } from "./event-row";

/** A scope's values share one index entry, which Postgres limits to about 2,700 bytes. */
const MAX_FOLDER_LENGTH = 400;

/** How often, in events, to ask whether a scope's filters have grown enough to need rollups. */
const GROWTH_STEP = 1024;

/** Each scope starts at another point of a step, so that many small ones ask as often as one large one. */
const stepOf = (scopeId: number, events: number) => Math.floor((events + scopeId * 633) / GROWTH_STEP);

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

  private rows(): Sql {
    return sql`json_to_recordset(${toJson([...this.byKey.values()])}::json) AS batch (place int, repo_id int, folder text, branch text, added int)`;
  }

  /** Adds the counts, and any scopes that are new. Gives the ids of those that grew a step. */
  async store(transaction: Statements, personId: number): Promise<number[]> {
    const stored = await transaction.$queryRaw<{ id: number; events: number; added: number }[]>(prepared`
      WITH batch AS (SELECT * FROM ${this.rows()}), known AS (
        UPDATE scopes SET events = events + added FROM batch
        WHERE person_id = ${personId} AND (scopes.repo_id, scopes.folder, scopes.branch) = (batch.repo_id, batch.folder, batch.branch)
        RETURNING id, events, added, place
      ), new AS (
        INSERT INTO scopes (person_id, repo_id, folder, branch, events) SELECT ${personId}, repo_id, folder, branch, added FROM batch
        WHERE place NOT IN (SELECT place FROM known) RETURNING id, events
      )
      SELECT id, events::float8, added FROM known UNION ALL SELECT id, events, events::int FROM new`);
    return stored.flatMap(({ id, events, added }) =>
      stepOf(id, events) > stepOf(id, events - added) ? id : [],
    );
  }

  /** SQL for an array of the id at each place, once they are stored. */
  ids(personId: number): Sql {
    return sql`(ARRAY(SELECT (
      SELECT id FROM scopes WHERE (person_id, repo_id, folder, branch) = (${personId}, batch.repo_id, batch.folder, batch.branch)
    ) FROM ${this.rows()} ORDER BY place))`;
  }
}
