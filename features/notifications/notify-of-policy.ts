import type { Transaction } from "@/server/database";
import { queueNotices } from "./outbox";

interface PolicyChange {
  repoId: number;
  authorId: number;
  summary: string;
  reason: string;
  /** Absent for a proposal. */
  version?: number;
}

export async function notifyOfPolicy(transaction: Transaction, change: PolicyChange): Promise<void> {
  const { repoId, authorId, summary, reason, version } = change;
  const repo = await transaction.repo.findUniqueOrThrow({ where: { id: repoId } });
  const { name: author } = await transaction.person.findUniqueOrThrow({ where: { id: authorId } });
  await queueNotices(transaction, [
    {
      topic: version ? "version" : "proposal",
      repoKey: repo.key,
      lines: [`${repo.name}${version ? `, version ${version}` : ""}: ${summary}. ${author}: ${reason}`],
      path: `/policy?repo=${repoId}`,
      data: { repo: repo.name, version, summary, reason, author },
    },
  ]);
}
