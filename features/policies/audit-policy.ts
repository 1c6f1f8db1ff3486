import { audit, type AuditDetail } from "@/server/audit";
import type { Actor } from "@/server/auth";
import type { Transaction } from "@/server/database";
import { getRepo } from "./latest-version";

export async function auditPolicy(
  transaction: Transaction,
  actor: Actor,
  what: "published" | "proposed" | "proposal-dropped",
  repoId: number,
  detail: AuditDetail,
): Promise<void> {
  const { name } = await getRepo(transaction, repoId);
  await audit(transaction, actor, `policy.${what}`, { repository: name, ...detail });
}
