import { db } from "@/server/database";

export interface AdoptionRow {
  /** Its place in the list. A token's id would tell whose machine it is. */
  id: number;
  machine: string;
  person: string;
  personId: number | null;
  branch: string | null;
  lastAt: string;
  /** Whatever stopped rules from running when its latest session started. */
  problems: string[] | null;
  /** The latest version with the content that judged its last event. */
  version: number | null;
  /** `edited`: a policy that was never published. `none`: no policy could be read. */
  state: "current" | "behind" | "edited" | "none";
}

/** Which version each connected machine last ran in a repository. */
export function listAdoption(repoId: number): Promise<AdoptionRow[]> {
  return db().$queryRaw<AdoptionRow[]>`
    SELECT (row_number() OVER (ORDER BY version NULLS FIRST, "lastAt" DESC))::int AS id, *, CASE WHEN version = (SELECT max(version) FROM policy_versions WHERE repo_id = ${repoId}) THEN 'current'
      WHEN version IS NOT NULL THEN 'behind' WHEN hash IS NOT NULL THEN 'edited' ELSE 'none' END AS state
    FROM (
      SELECT DISTINCT ON (people.id, tokens.name) tokens.name AS machine, people.name AS person, people.id AS "personId", branch, problems,
        last_at AS "lastAt", policy_hash AS hash,
        (SELECT max(version) FROM policy_versions WHERE repo_id = ${repoId} AND hash = policy_hash) AS version
      FROM checkouts JOIN tokens ON tokens.id = token_id JOIN people ON people.id = person_id
      WHERE repo_id = ${repoId} AND revoked_at IS NULL ORDER BY people.id, tokens.name, last_at DESC
    ) machines ORDER BY id`;
}
