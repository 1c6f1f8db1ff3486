import { describeRule } from "@/core/policy";
import {
  countsToward,
  type Filters,
  inSlice,
  measured,
  type Slice,
  sliceBefore,
  toSlice,
} from "@/features/analytics";
import { isBreakIn } from "@/features/files";
import { listReadyRules, type ReadyRule } from "@/features/rollout";
import { db, sql } from "@/server/database";

const MAX_OF_A_KIND = 3;
const MIN_BREAKS = 3;

export interface Attention {
  /** Calls that a built-in rule spots, of a kind not seen in the period before. */
  newRisks: { rule: string; title: string; part: string; calls: number; sample: string | null }[];
  proposals: { id: number; repoId: number; summary: string; author: string }[];
  readyRules: ReadyRule[];
  /** Files that broke at least half again as often as in the period before. */
  worseningFiles: { repoId: number; repo: string; path: string; breaks: number; previousBreaks: number }[];
}

export async function listAttention(filters: Filters): Promise<Attention> {
  const slice = await toSlice(filters);
  const [proposals, newRisks, readyRules, worseningFiles] = await Promise.all([
    listProposals(filters),
    listNewRisks(slice),
    listReadyRules(filters.repo, MAX_OF_A_KIND),
    listWorseningFiles(slice),
  ]);
  return { proposals, newRisks, readyRules, worseningFiles };
}

async function listProposals({ repo: repoId }: Filters): Promise<Attention["proposals"]> {
  const waiting = await db().proposal.findMany({
    where: { repoId },
    orderBy: { id: "asc" },
    take: MAX_OF_A_KIND,
    include: { author: { select: { name: true } } },
  });
  return waiting.map(({ id, repoId, summary, author }) => ({ id, repoId, summary, author: author.name }));
}

async function listNewRisks(slice: Slice): Promise<Attention["newRisks"]> {
  const risks = await db().$queryRaw<{ rule: string; part: string; calls: number }[]>`
    SELECT key AS rule, part, sum(count)::int AS calls FROM (${measured(slice, ["risks"])}) m
    WHERE (key, part) NOT IN (SELECT key, part FROM (${measured({ ...sliceBefore(slice), toMs: slice.fromMs }, ["risks"])}) before)
    GROUP BY 1, 2 ORDER BY 3 DESC, 1, 2 LIMIT ${MAX_OF_A_KIND}`;
  return Promise.all(
    risks.map(async (risk) => {
      const [latest] = await db().$queryRaw<{ target: string | null }[]>`
        SELECT target FROM events WHERE ${inSlice(slice, "at")} AND ${countsToward("risks", risk.rule, risk.part)} ORDER BY at DESC LIMIT 1`;
      return { ...risk, title: describeRule({ id: risk.rule }).title, sample: latest?.target ?? null };
    }),
  );
}

function listWorseningFiles(slice: Slice): Promise<Attention["worseningFiles"]> {
  const isRecent = sql`broke_at >= ${new Date(slice.fromMs)}`;
  return db().$queryRaw`
    SELECT counted.*, repos.name AS repo FROM (
      SELECT repo_id AS "repoId", path, (count(*) FILTER (WHERE ${isRecent}))::int AS breaks,
        (count(*) FILTER (WHERE NOT ${isRecent}))::int AS "previousBreaks"
      FROM episodes
      WHERE ${isBreakIn({ ...slice, fromMs: sliceBefore(slice).fromMs })} GROUP BY 1, 2
    ) counted JOIN repos ON repos.id = "repoId"
    WHERE breaks >= ${MIN_BREAKS} AND breaks >= "previousBreaks" * 1.5
    ORDER BY breaks - "previousBreaks" DESC, path LIMIT ${MAX_OF_A_KIND}`;
}
