import { sql, type Statements, toJson, type Transaction } from "@/server/database";
import type { NoticeContent } from "./message";
import { type Topic, TOPICS } from "./topics";

export interface Notice extends NoticeContent {
  topic: Topic;
  /** When it happened, in milliseconds. By default, now. */
  at?: number;
  /** Set for what goes to one person's webhooks and not to the team's. */
  personId?: number;
  repoKey?: string;
  /** Set for what only one webhook gets. */
  webhookId?: number;
  subject?: string;
  /** A webhook with this topic has been told already. */
  toldBy?: Topic;
}

/** Queues each notice for every webhook that wants it. Pass the transaction of the change that it tells of. */
export async function queueNotices(transaction: Statements, notices: Notice[]): Promise<void> {
  const now = Date.now();
  const rows = notices
    .map(({ lines, path, data, at = now, ...rest }, place) => ({
      ...rest,
      place,
      content: { lines, path, data: { at: new Date(at), ...data } },
      seconds: TOPICS[rest.topic].lifeMinutes * 60 - Math.max(0, now - at) / 1000,
    }))
    .filter(({ seconds }) => seconds > 0);
  if (rows.length === 0) return;
  // The lock makes a webhook that is being deleted drop out, where its foreign key would fail the transaction.
  await transaction.$executeRaw(sql`
    INSERT INTO notices (webhook_id, topic, subject, content, expires_at)
    SELECT w.id, topic, subject, content, now() + make_interval(secs => seconds)
    FROM webhooks w JOIN json_to_recordset(${toJson(rows)}::json) AS n (
      topic text, subject text, content jsonb, seconds float8, place int,
      "personId" int, "repoKey" text, "webhookId" int, "toldBy" text
    ) ON topic = ANY (topics) AND person_id IS NOT DISTINCT FROM "personId"
    WHERE NOT is_stopped AND ("toldBy" IS NULL OR "toldBy" <> ALL (topics))
      AND coalesce(w.id = "webhookId", repo_id IS NULL OR repo_id = (SELECT id FROM repos WHERE key = "repoKey"))
    ORDER BY place FOR KEY SHARE OF w`);
}

/** Takes back what has not been sent about something that is over. */
export async function withdrawNotices(transaction: Transaction, subjects: string[]): Promise<void> {
  await transaction.notice.deleteMany({ where: { subject: { in: subjects } } });
}
