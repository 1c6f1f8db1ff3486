import type { ApprovalStatus } from "@/core/approval/protocol";
import { withdrawNotices } from "@/features/notifications";
import { db, type Sql, sql, type Transaction } from "@/server/database";
import type { Job } from "@/server/jobs/job";

export const isPending = () => sql`(status = 'pending' AND expires_at > now())`;

const hasLapsed = () => sql`(status = 'pending' AND expires_at <= now())`;
const isOld = () => sql`created_at < now() - interval '1 day'`;

/** A request has expired when its time is up, whether or not the job has come by. */
export const currentStatus = () => sql`CASE WHEN ${hasLapsed()} THEN 'expired' ELSE status END`;

/** Ends requests and forgets their calls, in one statement, so that of two decisions one wins. */
export async function closeApprovals(transaction: Transaction, which: Sql, status: ApprovalStatus) {
  const closed = await transaction.$queryRaw<{ id: string; repo: string; tool: string }[]>`
    UPDATE approvals SET status = ${status}, call = NULL WHERE ${which} RETURNING id::text, repo, tool`;
  await withdrawNotices(
    transaction,
    closed.map(({ id }) => id),
  );
  return closed;
}

export const approvalExpiryJob: Job = {
  name: "expire-approvals",
  intervalMs: 2000,
  async hasWork() {
    const rows = await db().$queryRaw<
      unknown[]
    >`SELECT 1 FROM approvals WHERE ${hasLapsed()} OR ${isOld()} LIMIT 1`;
    return rows.length > 0;
  },
  run: () =>
    db().$transaction(async (transaction) => {
      await closeApprovals(transaction, hasLapsed(), "expired");
      await transaction.$executeRaw`DELETE FROM approvals WHERE ${isOld()}`;
    }),
};
