import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { db, type Transaction } from "@/server/database";
import type { Job } from "@/server/jobs/job";
import { log } from "@/server/observability/log";
import { runtime } from "@/server/runtime";
import { collapse, type NoticeContent } from "./message";
import { postMessage } from "./post-message";
import type { Attempt } from "./read-answer";
import { type Topic, TOPICS } from "./topics";

const INTERVAL_MS = 1000;
const MAX_AT_ONCE = 20;
const MAX_ITEMS = 100;
/** Slack takes one message a second from a webhook. */
export const GAP_SECONDS = 1;
const MAX_BACKOFF_SECONDS = 15 * 60;

interface Due {
  webhookId: number;
  topic: Topic;
  messageId: string | null;
}

/** Webhooks are served side by side, so one that hangs holds up no other. */
export const deliveryJob: Job = {
  name: "deliver-notices",
  intervalMs: INTERVAL_MS,
  hasWork: async () => (await findDue()).length > 0,
  async run(signal) {
    const sending = new Map<number, Promise<unknown>>();
    try {
      do {
        // Taken first: what is read while a delivery ends may be out of date.
        const busy = [...sending.keys()];
        const waiting = (await findDue()).filter(({ webhookId }) => !busy.includes(webhookId));
        for (const due of waiting.slice(0, MAX_AT_ONCE - busy.length)) {
          const delivery = deliver(due)
            .catch((err: unknown) => log().error({ err, webhookId: due.webhookId }, "A delivery failed"))
            .finally(() => sending.delete(due.webhookId));
          sending.set(due.webhookId, delivery);
        }
        await Promise.race([Promise.all(sending.values()), sleep(INTERVAL_MS)]);
      } while (sending.size > 0 && !signal.aborted);
    } finally {
      // Cutting a request short could deliver it twice.
      await Promise.all(sending.values());
    }
  },
};

export const noticeExpiryJob: Job = {
  name: "expire-notices",
  intervalMs: 60_000,
  hasWork: async () => (await db().notice.findFirst({ select: { id: true } })) !== null,
  run: () => db().$executeRaw`DELETE FROM notices WHERE expires_at <= now()`,
};

/** The next message of each webhook that may be sent one: a retry, or else the topic that has waited longest. */
function findDue(): Promise<Due[]> {
  return db().$queryRaw<Due[]>`
    SELECT w.id AS "webhookId", topic, message_id::text AS "messageId"
    FROM webhooks w, LATERAL (
      SELECT topic, message_id FROM notices
      WHERE webhook_id = w.id AND expires_at > now() AND coalesce((quiet_until ->> topic)::timestamptz <= now(), true)
      ORDER BY message_id IS NULL, id LIMIT 1
    ) n
    WHERE not_before <= now() AND NOT is_stopped
      AND NOT EXISTS (SELECT FROM people WHERE id = person_id AND removed_at IS NOT NULL)
    ORDER BY not_before`;
}

async function deliver({ webhookId, topic, messageId: retried }: Due): Promise<void> {
  const messageId = retried ?? randomUUID();
  if (!retried) {
    await db().$executeRaw`
      UPDATE notices SET message_id = ${messageId}::uuid
      WHERE webhook_id = ${webhookId} AND topic = ${topic} AND message_id IS NULL AND expires_at > now()`;
  }
  const rows = await db().$queryRaw<{ content: NoticeContent; count: number }[]>`
    SELECT content, count(*) OVER ()::int AS count FROM notices
    WHERE webhook_id = ${webhookId} AND message_id = ${messageId}::uuid AND expires_at > now() ORDER BY id LIMIT ${MAX_ITEMS}`;
  const webhook = await db().webhook.findUnique({ where: { id: webhookId } });
  if (!webhook || !rows[0]) return;
  const items = rows.map(({ content }) => content);
  const attempt = await postMessage(webhook, {
    id: messageId,
    origin: runtime().publicUrl ?? webhook.origin,
    ...collapse(topic, rows[0].count, items),
  });
  await db().$transaction(async (transaction) => {
    await noteAttempt(transaction, webhook, attempt);
    if (attempt.next === "retry") return;
    await transaction.notice.deleteMany({
      where: attempt.next === "stop" ? { webhookId } : { webhookId, messageId },
    });
    await transaction.$executeRaw`
      UPDATE webhooks
      SET quiet_until = quiet_until || jsonb_build_object(${topic}::text, now() + make_interval(secs => ${TOPICS[topic].quietSeconds}))
      WHERE id = ${webhookId}`;
  });
}

/** Keeps how an attempt went, and when the next may be made. */
export async function noteAttempt(
  client: Transaction,
  { id, failures }: { id: number; failures: number },
  { next, error, waitSeconds = 0 }: Attempt,
): Promise<void> {
  const isSent = next === "done";
  const backoff = next === "retry" ? Math.min(2 ** (failures + 1), MAX_BACKOFF_SECONDS) : 0;
  await client.$executeRaw`
    UPDATE webhooks SET
      not_before = now() + make_interval(secs => ${Math.max(GAP_SECONDS, waitSeconds || backoff)}),
      failures = ${isSent ? 0 : failures + 1},
      last_error = ${error ?? null},
      last_sent_at = CASE WHEN ${isSent} THEN now() ELSE last_sent_at END,
      is_stopped = ${next === "stop"} OR (is_stopped AND NOT ${isSent})
    WHERE id = ${id}`;
}
