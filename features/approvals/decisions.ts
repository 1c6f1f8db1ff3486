/** The owner's side of a request. Nobody else, not even an admin, can see or decide it. */
import * as v from "valibot";
import type { ApprovalStatus, ShownCall } from "@/core/approval/protocol";
import { audit } from "@/server/audit";
import type { Actor } from "@/server/auth";
import { db, type Sql, sql } from "@/server/database";
import { Refusal } from "@/server/errors";
import { closeApprovals, currentStatus, isPending } from "./status";

export interface ApprovalRow {
  id: string;
  status: ApprovalStatus;
  repo: string;
  tool: string;
  machine: string;
  createdAt: string;
  secondsLeft: number;
  /** Null unless it is pending. */
  call: ShownCall | null;
}

export const decisionSchema = v.object({ decision: v.picklist(["allow", "deny"]) });

const ENDINGS = {
  allowed: "was already allowed",
  denied: "was already denied",
  withdrawn: "is no longer waiting",
  expired: "has expired",
  pending: "could not be decided",
};

function readApprovals(actor: Actor, which: Sql): Promise<ApprovalRow[]> {
  return db().$queryRaw<ApprovalRow[]>`
    SELECT id::text, ${currentStatus()} AS status, repo, tool, created_at AS "createdAt",
      (SELECT name FROM tokens WHERE tokens.id = token_id) AS machine,
      greatest(0, extract(epoch FROM deadline_at - now()))::int AS "secondsLeft",
      CASE WHEN ${isPending()} THEN call::json END AS call
    FROM approvals WHERE person_id = ${actor.id} AND ${which} ORDER BY created_at`;
}

export async function listApprovals(actor: Actor): Promise<{ rows: ApprovalRow[] }> {
  return { rows: await readApprovals(actor, isPending()) };
}

export async function getApproval(actor: Actor, id: string): Promise<ApprovalRow> {
  const [approval] = await readApprovals(actor, sql`id = ${id}::uuid`);
  if (!approval) throw new Refusal(404, "You have no such request. It is someone else's, or over a day old.");
  return approval;
}

export async function decideApproval(actor: Actor, id: string, decision: "allow" | "deny") {
  const status = decision === "allow" ? "allowed" : "denied";
  const isDecided = await db().$transaction(async (transaction) => {
    const which = sql`id = ${id}::uuid AND person_id = ${actor.id} AND ${isPending()}`;
    const [closed] = await closeApprovals(transaction, which, status);
    // Not its session: the log keeps names, outlives a deletion, and would tell whose a hidden session is.
    if (closed) await audit(transaction, actor, `approval.${status}`, closed);
    return closed !== undefined;
  });
  const approval = await getApproval(actor, id);
  if (!isDecided) throw new Refusal(409, `This request ${ENDINGS[approval.status]}.`);
  return approval;
}
