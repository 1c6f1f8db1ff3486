import { nextDigestAt, queueNotices } from "@/features/notifications";
import { db } from "@/server/database";
import type { Job } from "@/server/jobs/job";
import { summariseWeek } from "./summarise-week";

const findDue = () => db().webhook.findMany({ where: { digestAt: { lte: new Date() } } });

/** A server that was down on Monday sends the latest digest when it is back, and no earlier ones. */
export const digestJob: Job = {
  name: "weekly-digest",
  intervalMs: 60_000,
  hasWork: async () => (await findDue()).length > 0,
  async run(signal) {
    for (const { id, repoId, timeZone, digestAt } of await findDue()) {
      if (signal.aborted) return;
      const nextAt = nextDigestAt(Date.now(), timeZone);
      const content = await summariseWeek(nextAt, timeZone, repoId ?? undefined);
      await db().$transaction(async (transaction) => {
        const where = { id, digestAt };
        const { count } = await transaction.webhook.updateMany({ where, data: { digestAt: nextAt } });
        if (count > 0) await queueNotices(transaction, [{ topic: "digest", webhookId: id, ...content }]);
      });
    }
  },
};
