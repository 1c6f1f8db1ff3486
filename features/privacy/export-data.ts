import { readPersonEvents } from "@/features/history";
import { audit } from "@/server/audit";
import type { Actor } from "@/server/auth";
import { db, type Sql, sql } from "@/server/database";

/** What is stored about a person besides their events, without any credential. */
function describeRecords(id: number): Record<string, Sql> {
  const ownTokens = sql`tokens ON tokens.id = token_id AND person_id = ${id}`;
  return {
    account: sql`SELECT name, email, role, created_at AS "createdAt" FROM people WHERE id = ${id}`,
    identity: sql`SELECT issuer, subject FROM identities WHERE person_id = ${id}`,
    token: sql`
      SELECT name, kind, created_at AS "createdAt", last_used_at AS "lastUsedAt", revoked_at AS "revokedAt"
      FROM tokens WHERE person_id = ${id} ORDER BY id`,
    checkout: sql`
      SELECT tokens.name AS machine, repos.key AS repo, branch, last_at AS "lastAt", policy_hash AS "policyHash", problems
      FROM checkouts JOIN ${ownTokens} JOIN repos ON repos.id = repo_id`,
    report: sql`SELECT name AS machine, reported_at AS "reportedAt", report FROM machine_reports JOIN ${ownTokens}`,
    pause: sql`SELECT name AS machine, at, is_paused AS "isPaused" FROM machine_pauses JOIN ${ownTokens}`,
    policy: sql`
      SELECT key AS repo, hash, branch, created_at AS "createdAt"
      FROM policies JOIN repos ON repos.id = repo_id WHERE person_id = ${id}`,
    version: sql`
      SELECT key AS repo, version, summary, reason, created_at AS "createdAt"
      FROM policy_versions JOIN repos ON repos.id = repo_id WHERE author_id = ${id}`,
    proposal: sql`
      SELECT key AS repo, change, summary, reason, created_at AS "createdAt"
      FROM proposals JOIN repos ON repos.id = repo_id WHERE author_id = ${id}`,
    dismissal: sql`SELECT key, created_at AS "createdAt" FROM dismissals WHERE person_id = ${id}`,
    mark: sql`SELECT event_id AS "eventId", rule, created_at AS "createdAt" FROM wrong_hits WHERE person_id = ${id}`,
    approval: sql`SELECT session, repo, tool, status, created_at AS "createdAt" FROM approvals WHERE person_id = ${id}`,
    webhook: sql`SELECT name, host, topics FROM webhooks WHERE person_id = ${id}`,
    action: sql`SELECT at, action, detail FROM audit_entries WHERE person_id = ${id} ORDER BY id`,
  };
}

const toLines = (type: string, rows: object[]) =>
  Buffer.from(rows.map((row) => `${JSON.stringify({ type, ...row })}\n`).join(""));

async function* readLines(personId: number): AsyncGenerator<Buffer> {
  for (const [type, query] of Object.entries(describeRecords(personId)))
    yield toLines(type, await db().$queryRaw<object[]>(query));
  let events = 0;
  for await (const page of readPersonEvents(personId)) {
    events += page.length;
    yield toLines("event", page);
  }
  // A file without this line was cut off.
  yield toLines("end", [{ events }]);
}

/** All of a person's own data as JSON lines, read only as fast as it is downloaded. */
export async function exportOwnData(actor: Actor): Promise<Response> {
  await audit(db(), actor, "export.own-data");
  const lines = readLines(actor.id);
  const body = new ReadableStream({
    async pull(stream) {
      const next = await lines.next();
      if (next.done) stream.close();
      else stream.enqueue(next.value);
    },
  });
  const headers = {
    "content-type": "application/x-ndjson",
    "content-disposition": 'attachment; filename="hookline-my-data.jsonl"',
    "cache-control": "no-store",
  };
  return new Response(body, { headers });
}
