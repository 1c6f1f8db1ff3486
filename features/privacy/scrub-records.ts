import { REDACTED } from "@/core/redaction";
import { holds } from "@/features/history";
import { db, raw, sql } from "@/server/database";

/** The columns outside history that can repeat an event's text, or hold what someone pasted. */
const COPIES = {
  checkouts: ["branch", "problems"],
  machine_reports: ["report"],
  notices: ["content"],
  proposals: ["change", "summary", "reason"],
  tokens: ["name"],
  webhooks: ["name", "last_error"],
  audit_entries: ["detail"],
};

export function scrubRecords(text: string): Promise<void> {
  const replace = (_key: string, value: unknown) =>
    typeof value === "string" ? value.replaceAll(text, REDACTED) : value;
  return db().$transaction(async (transaction) => {
    // A call must be approved as it is, or not at all.
    await transaction.$executeRaw`DELETE FROM approvals WHERE ${holds("approvals", text)}`;
    for (const [table, names] of Object.entries(COPIES)) {
      const [name, columns] = [raw(table), raw(names.join())];
      const rows = await transaction.$queryRaw<{ place: string; json: string }[]>`
        SELECT ctid::text AS place, (SELECT to_json(copy)::text FROM (SELECT ${columns}) copy) AS json
        FROM ${name} WHERE ${holds(table, text)} FOR NO KEY UPDATE`;
      for (const { place, json } of rows) {
        const scrubbed = sql`json_populate_record(NULL::${name}, ${JSON.stringify(JSON.parse(json, replace))}::json)`;
        await transaction.$executeRaw`UPDATE ${name} SET (${columns}) = (SELECT ${columns} FROM ${scrubbed}) WHERE ctid = ${place}::tid`;
      }
    }
  });
}

/** A policy's history is immutable, and git has a copy. A repository is known by its address. */
export async function findUnchangeable(text: string): Promise<string[]> {
  const places = await db().$queryRaw<{ place: string }[]>`
    SELECT 'the policy history of ' || name AS place FROM repos WHERE id IN (
      SELECT repo_id FROM policies WHERE ${holds("policies", text)}
      UNION SELECT repo_id FROM policy_versions WHERE ${holds("policy_versions", text)})
    UNION SELECT 'a repository''s name or address' FROM repos WHERE ${holds("repos", text)}
    ORDER BY 1`;
  return places.map(({ place }) => place);
}
