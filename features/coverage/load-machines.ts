import { groupBy } from "@/core/group-by";
import { describeClockSkew, type MachineReport, type RecorderBuild } from "@/core/machine-report";
import type { RepoRow } from "@/features/repos";
import { db } from "@/server/database";

/** `edited`: a policy that was never published. `none`: no policy could be read. Worst first. */
export const POLICY_STATES = ["none", "edited", "behind", "current"] as const;

/** A repository on a machine. One whose hook never ran there has only what the machine's report says. */
export interface Checkout {
  repo: RepoRow;
  lastAt?: Date;
  policy?: { version: number | null; state: (typeof POLICY_STATES)[number] };
  recorder: RecorderBuild | undefined;
  /** As of the start of its latest session. */
  sessionProblems: string[];
  /** As of the machine's latest report. */
  stoppers: string[];
}

export interface Machine {
  personId: number;
  name: string;
  checkouts: Checkout[];
  report: MachineReport | undefined;
  reportedAt: Date | undefined;
  clockProblem: string | undefined;
  isPaused: boolean;
}

interface TokenRow {
  id: number;
  personId: number;
  name: string;
  isRevoked: boolean;
  report: MachineReport | null;
  reportedAt: Date | null;
  isPaused: boolean | null;
  switchedAt: Date | null;
}

interface CheckoutRow {
  tokenId: number;
  repoId: number;
  lastAt: Date;
  problems: string[] | null;
  version: number | null;
  state: (typeof POLICY_STATES)[number];
}

export function latest<Item>(
  items: Item[],
  timeOf: (item: Item) => Date | null | undefined,
): Item | undefined {
  return items.filter((item) => timeOf(item)).sort((a, b) => Number(timeOf(b)) - Number(timeOf(a)))[0];
}

/** Every connected machine. Logging in again makes a new token, so a machine is a person's tokens of one name. */
export async function loadMachines(repos: RepoRow[]): Promise<Machine[]> {
  const tokens = await db().$queryRaw<TokenRow[]>`
    SELECT id, person_id AS "personId", name, revoked_at IS NOT NULL AS "isRevoked", report, reported_at AS "reportedAt",
      is_paused AS "isPaused", machine_pauses.at AS "switchedAt"
    FROM tokens LEFT JOIN machine_reports ON machine_reports.token_id = id LEFT JOIN machine_pauses ON machine_pauses.token_id = id
    WHERE kind = 'machine' OR report IS NOT NULL OR is_paused OR id IN (SELECT token_id FROM checkouts) ORDER BY id`;
  const rows = await db().$queryRaw<CheckoutRow[]>`
    SELECT token_id AS "tokenId", repo_id AS "repoId", last_at AS "lastAt", problems, version,
      CASE WHEN version = newest THEN 'current' WHEN version IS NOT NULL THEN 'behind'
        WHEN policy_hash IS NOT NULL THEN 'edited' ELSE 'none' END AS state
    FROM checkouts, LATERAL (
      SELECT max(version) FILTER (WHERE hash = policy_hash) AS version, max(version) AS newest
      FROM policy_versions WHERE repo_id = checkouts.repo_id
    ) versions`;
  const rowsByToken = groupBy(rows, ({ tokenId }) => tokenId);

  return [...groupBy(tokens, ({ personId, name }) => `${personId} ${name}`).values()].flatMap((own) => {
    const live = own.find(({ isRevoked }) => !isRevoked);
    if (!live) return [];
    const reporter = latest(own, ({ reportedAt }) => reportedAt);
    const [report, reportedAt] = [reporter?.report ?? undefined, reporter?.reportedAt ?? undefined];
    const ownRows = own.flatMap(({ id }) => rowsByToken.get(id) ?? []);
    const lastSwitch = latest(own, ({ switchedAt }) => switchedAt);
    return {
      personId: live.personId,
      name: live.name,
      checkouts: joinCheckouts(repos, ownRows, report),
      report,
      reportedAt,
      clockProblem: report && describeClockSkew(report.at - Number(reportedAt)),
      // A later event shows that it records again, even if its resume never came.
      isPaused:
        !!lastSwitch?.isPaused &&
        ownRows.every(({ lastAt }) => Number(lastAt) <= Number(lastSwitch.switchedAt)),
    };
  });
}

function joinCheckouts(repos: RepoRow[], rows: CheckoutRow[], report: MachineReport | undefined): Checkout[] {
  const rowsByRepo = groupBy(rows, ({ repoId }) => repoId);
  const reportedByKey = groupBy(report?.checkouts ?? [], ({ repo }) => repo);
  const used = repos.filter(({ id, key }) => rowsByRepo.has(id) || reportedByKey.has(key));
  return used.map((repo) => {
    const row = latest(rowsByRepo.get(repo.id) ?? [], ({ lastAt }) => lastAt);
    const reported = reportedByKey.get(repo.key) ?? [];
    return {
      repo,
      lastAt: row?.lastAt,
      policy: row && { version: row.version, state: row.state },
      recorder: reported.find(({ recorder }) => recorder)?.recorder,
      sessionProblems: row?.problems ?? [],
      stoppers: reported.flatMap(({ problems }) => problems),
    };
  });
}
