/** A recorder's side of a request. Each answer is one short query, so nothing is held while it waits. */
import * as v from "valibot";
import { APPROVAL_LIMITS, type ApprovalRequest, type ApprovalState } from "@/core/approval/protocol";
import { EVENT_LIMITS, repoSchema } from "@/core/events/schema";
import { queueNotices } from "@/features/notifications";
import { loadTeamRedaction } from "@/features/redaction";
import { type Actor, findCiAgent } from "@/server/auth";
import { db, sql } from "@/server/database";
import { Refusal } from "@/server/errors";
import { closeApprovals, isPending, currentStatus } from "./status";

const MAX_PENDING = 20;
/** How long a request outlives its machine's last poll. */
const PRESENCE_SECONDS = 20;
/** The fields that say most about a call, for the line in a chat. */
const TELLING_FIELDS = ["command", "file_path", "notebook_path", "url"];

const id = v.pipe(v.string(), v.uuid("Expected a request's id"), v.toLowerCase());
const name = v.pipe(v.string(), v.nonEmpty(), v.maxLength(EVENT_LIMITS.name));

export const approvalParams = v.object({ id });

export const requestSchema = v.object({
  id,
  session: name,
  repo: repoSchema,
  tool: name,
  call: v.object({
    cwd: v.string(),
    fields: v.array(v.object({ name: v.string(), value: v.string() })),
    rules: v.array(name),
    hasMasks: v.boolean(),
  }),
  waitSeconds: v.pipe(v.number(), v.minValue(1), v.maxValue(APPROVAL_LIMITS.maxWaitSeconds)),
});

export async function openApproval(actor: Actor, request: ApprovalRequest): Promise<ApprovalState> {
  const { id, session, repo, tool, call, waitSeconds } = request;
  const telling = call.fields.find((field) => TELLING_FIELDS.includes(field.name))?.value ?? "";
  // Only the first line: the rest may be a file's content, and a chat keeps what it is sent.
  const [start = "", ...rest] = (await loadTeamRedaction([request.repo.key]))
    .redactText(telling, repo.key)
    .split("\n");
  return db().$transaction(async (transaction) => {
    if ((await findCiAgent(transaction))?.id === actor.id)
      throw new Refusal(403, "A CI token has no person who could approve a call.");
    const opened = await transaction.$executeRaw`
      INSERT INTO approvals (id, person_id, token_id, session, repo, tool, call, deadline_at, expires_at)
      SELECT ${id}::uuid, ${actor.id}, ${actor.token?.id}, ${session}, ${repo.name}, ${tool}, ${JSON.stringify(call)},
        now() + make_interval(secs => ${waitSeconds}), now() + make_interval(secs => ${Math.min(waitSeconds, PRESENCE_SECONDS)})
      WHERE (SELECT count(*) FROM approvals WHERE person_id = ${actor.id} AND ${isPending()}) < ${MAX_PENDING}
      ON CONFLICT DO NOTHING`;
    if (opened === 0)
      throw new Refusal(409, `That id has been used, or ${MAX_PENDING} requests are waiting already.`);
    await queueNotices(transaction, [
      {
        topic: "approval",
        personId: actor.id,
        repoKey: repo.key,
        subject: id,
        lines: [`${repo.name}: ${tool} ${start.slice(0, 300)}${rest.length > 0 ? " …" : ""}`],
        path: `/approvals/${id}`,
        data: { approval: id, repo: repo.name, tool },
      },
    ]);
    return { id, status: "pending" };
  });
}

const madeWith = (actor: Actor, id: string) => sql`id = ${id}::uuid AND token_id = ${actor.token?.id}`;

export async function pollApproval(actor: Actor, id: string): Promise<ApprovalState> {
  // Only every few polls, since each write is a sync to disk.
  await db().$executeRaw`
    UPDATE approvals SET expires_at = least(deadline_at, now() + make_interval(secs => ${PRESENCE_SECONDS}))
    WHERE ${madeWith(actor, id)} AND ${isPending()}
      AND expires_at < least(deadline_at, now() + make_interval(secs => ${PRESENCE_SECONDS - 5}))`;
  const [state] = await db().$queryRaw<ApprovalState[]>`
    SELECT id::text, ${currentStatus()} AS status FROM approvals WHERE ${madeWith(actor, id)}`;
  if (!state) throw new Refusal(404, "This machine made no such request.");
  return state;
}

/** The answer is final, so a decision made in the last moment is not lost. */
export async function withdrawApproval(actor: Actor, id: string): Promise<ApprovalState> {
  await db().$transaction((transaction) =>
    closeApprovals(transaction, sql`${madeWith(actor, id)} AND ${isPending()}`, "withdrawn"),
  );
  return pollApproval(actor, id);
}
