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
import { listReadyRules, type ReadyRule } from "@/features/rollout";
import { db, sql } from "@/server/database";

const MAX_OF_A_KIND = 3;
const QUIET_AFTER_DAYS = 7;
const MIN_BREAKS = 3;

export interface Attention {
  /** Machines whose latest session, within the range, started with something that stops rules or sending. */
  troubledMachines: { machine: string; person: string; repoId: number; problem: string }[];
  /** Calls that a built-in rule spots, of a kind not seen in the period before. */
  newRisks: { rule: string; title: string; part: string; calls: number; sample: string | null }[];
  proposals: { id: number; repoId: number; summary: string; author: string }[];
  readyRules: ReadyRule[];
  /** Files that broke at least half again as often as in the period before. */
  worseningFiles: { repoId: number; repo: string; path: string; breaks: number; previousBreaks: number }[];
  /** Connected machines that have sent events before, and none for a week. */
  quietMachines: { machine: string; personId: number | null; person: string; lastAt: string }[];
}

export async function listAttention(filters: Filters): Promise<Attention> {
  const slice = await toSlice(filters);
  const [troubledMachines, proposals, newRisks, readyRules, worseningFiles, quietMachines] =
    await Promise.all([
      listTroubledMachines(slice, filters),
      listProposals(filters),
      listNewRisks(slice),
      listReadyRules(filters.repo, MAX_OF_A_KIND),
      listWorseningFiles(slice),
      listQuietMachines(filters),
    ]);
  return { troubledMachines, proposals, newRisks, readyRules, worseningFiles, quietMachines };
}

function listTroubledMachines(
  slice: Slice,
  { repo, person }: Filters,
): Promise<Attention["troubledMachines"]> {
  return db().$queryRaw`
    SELECT machine, person, "personId", "repoId", problem FROM (
      SELECT DISTINCT ON (people.id, tokens.name, repo_id) tokens.name AS machine, people.name AS person, people.id AS "personId", repo_id AS "repoId",
        problems[1] AS problem, started_at
      FROM checkouts JOIN tokens ON tokens.id = token_id JOIN people ON people.id = person_id
      WHERE revoked_at IS NULL AND started_at >= ${new Date(slice.fromMs)}
        AND people.id = coalesce(${person ?? null}::int, people.id) AND repo_id = coalesce(${repo ?? null}::int, repo_id)
      ORDER BY people.id, tokens.name, repo_id, started_at DESC
    ) latest WHERE problem IS NOT NULL ORDER BY started_at DESC LIMIT ${MAX_OF_A_KIND}`;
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
      FROM episodes JOIN scopes ON scopes.id = scope_id
      WHERE path IS NOT NULL AND ${inSlice({ ...slice, fromMs: sliceBefore(slice).fromMs }, "broke_at")} GROUP BY 1, 2
    ) counted JOIN repos ON repos.id = "repoId"
    WHERE breaks >= ${MIN_BREAKS} AND breaks >= "previousBreaks" * 1.5
    ORDER BY breaks - "previousBreaks" DESC, path LIMIT ${MAX_OF_A_KIND}`;
}

function listQuietMachines({ repo, person }: Filters): Promise<Attention["quietMachines"]> {
  // Logging in again makes a new token for the same machine.
  return db().$queryRaw`
    SELECT tokens.name AS machine, people.id AS "personId", people.name AS person, max(last_at) AS "lastAt"
    FROM checkouts JOIN tokens ON tokens.id = token_id JOIN people ON people.id = person_id
    WHERE revoked_at IS NULL AND people.id = coalesce(${person ?? null}::int, people.id)
    GROUP BY tokens.name, people.id
    HAVING max(last_at) < now() - make_interval(days => ${QUIET_AFTER_DAYS}) AND bool_or(repo_id = coalesce(${repo ?? null}::int, repo_id))
    ORDER BY max(last_at) DESC LIMIT ${MAX_OF_A_KIND}`;
}
