import * as v from "valibot";
import { formatPolicy } from "@/core/policy";
import { notifyOfPolicy } from "@/features/notifications";
import type { Actor } from "@/server/auth";
import { db, type Transaction } from "@/server/database";
import { Refusal } from "@/server/errors";
import { auditPolicy } from "./audit-policy";
import { applyChange, type Change, changeSchema } from "./change";
import { type DiffLine, diffTexts } from "./diff";
import { readStored } from "./latest-version";
import { getLatestUnlessChanged, publishChange, type Target, withPolicyLocks } from "./publish";

export interface ProposalRow {
  id: number;
  summary: string;
  reason: string;
  authorId: number;
  author: string;
  createdAt: string;
  diff: DiffLine[];
}

export async function propose(
  transaction: Transaction,
  target: Target,
  change: Change,
  { author, reason }: { author: Actor; reason: string },
): Promise<number> {
  const latest = await getLatestUnlessChanged(transaction, target, change);
  const { summary } = applyChange(latest.policy, change);
  const data = {
    repoId: target.id,
    baseVersion: latest.version,
    change: JSON.parse(JSON.stringify(change)),
    summary,
    authorId: author.id,
    reason,
  };
  await notifyOfPolicy(transaction, data);
  await auditPolicy(transaction, author, "proposed", target.id, { change: summary, reason });
  return (await transaction.proposal.create({ data })).id;
}

export async function listProposals(repoId: number): Promise<{ rows: ProposalRow[] }> {
  const proposals = await db().proposal.findMany({
    where: { repoId },
    orderBy: { id: "asc" },
    include: { author: { select: { name: true } } },
  });
  const rows = proposals.map(
    async ({ id, summary, reason, authorId, author, createdAt, change, baseVersion: version }) => {
      const base = await db().policyVersion.findUniqueOrThrow({
        where: { repoId_version: { repoId, version } },
        include: { policy: true },
      });
      const before = readStored(base.policy.body);
      const diff = diffTexts(
        formatPolicy(before),
        formatPolicy(applyChange(before, v.parse(changeSchema, change)).policy),
      );
      return { id, summary, reason, authorId, author: author.name, createdAt: createdAt.toISOString(), diff };
    },
  );
  return { rows: await Promise.all(rows) };
}

const GONE = "This proposal has already been published or withdrawn.";

export async function acceptProposal(actor: Actor, id: number): Promise<{ version: number }> {
  const proposal = await db().proposal.findUnique({
    where: { id },
    include: { author: { select: { name: true } } },
  });
  if (!proposal) throw new Refusal(404, GONE);
  return withPolicyLocks([proposal.repoId], async (transaction) => {
    if ((await transaction.proposal.deleteMany({ where: { id } })).count === 0) throw new Refusal(404, GONE);
    const target = { id: proposal.repoId, baseVersion: proposal.baseVersion };
    const note = { author: actor, reason: `${proposal.reason} (proposed by ${proposal.author.name})` };
    return {
      version: await publishChange(transaction, target, v.parse(changeSchema, proposal.change), note),
    };
  });
}

/** An admin declines any proposal, and a member withdraws their own. */
export function dropProposal(actor: Actor, id: number): Promise<void> {
  return db().$transaction(async (transaction) => {
    const where = { id, ...(actor.role !== "admin" && { authorId: actor.id }) };
    const proposal = await transaction.proposal.findUnique({ where });
    if (!proposal || (await transaction.proposal.deleteMany({ where })).count === 0)
      throw new Refusal(404, "You have no such proposal.");
    await auditPolicy(transaction, actor, "proposal-dropped", proposal.repoId, { change: proposal.summary });
  });
}
