import type { AuditArea } from "@/core/audit-areas";
import type { Actor } from "./auth/actor";
import type { Transaction } from "./database";

/** An area and what happened, such as `member.role-changed`. The log shows it as "Member role changed". */
type AuditAction = `${AuditArea}.${string}`;

/** Shown as it is to every admin, and kept for good: names and counts, never a secret. */
export type AuditDetail = Record<string, string | number | boolean | string[] | null | undefined>;

/**
 * Adds to the audit log. Pass the change's own transaction, so that neither is stored without the other. A null
 * `actor` is the server itself: a job, or a command on its console.
 */
export async function audit(
  client: Transaction,
  actor: Pick<Actor, "id" | "token"> | null,
  action: AuditAction,
  detail: AuditDetail = {},
): Promise<void> {
  await client.auditEntry.create({
    data: { personId: actor?.id, tokenId: actor?.token?.id, action, detail },
    select: { id: true },
  });
}
