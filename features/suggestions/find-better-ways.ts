import { groupBy } from "@/core/group-by";
import type { PolicyRule } from "@/core/policy";
import { inSlice, type Slice } from "@/features/analytics";
import { compileJudge, type RepoPolicy } from "@/features/backtest";
import { db } from "@/server/database";
import {
  counted,
  draftRule,
  type Finder,
  type Finding,
  isCovered,
  lookUpCounts,
  MIN_TIMES,
  startingWith,
  withRepos,
} from "./finding";
import { type Attempt, isSamePurpose, readWay } from "./ways";

/** The calls that succeed after a failure, and the minutes after it, in which the better way must come. */
const NEXT_CALLS = 4;
const NEXT_MINUTES = 5;

/** A failure that names the repository's files is about the code, unless it says that something is not installed. */
const NOT_INSTALLED = "not found|No module named|Cannot find (module|package)";

interface Failure extends Attempt {
  repoId: number;
  session: number;
  /** The shell calls that succeeded next, up to the first edit. */
  next: Attempt[];
}

interface Switch {
  failure: Failure;
  working: Attempt;
  tried: string[];
  works: string[];
}

async function listFailures(slice: Slice): Promise<Failure[]> {
  const [{ failures }] = await db().$queryRaw<[{ failures: string }]>`
    SELECT coalesce(json_agg(followed), '[]')::text AS failures FROM (
      SELECT repo_id AS "repoId", session_id AS session, families[1] AS family, extra -> 'facts' AS facts, extra -> 'checks' AS checks, next
      FROM events f JOIN scopes ON scopes.id = scope_id, LATERAL (
        SELECT json_agg(json_build_object('family', families[1], 'facts', extra -> 'facts', 'checks', extra -> 'checks') ORDER BY at) AS next
        FROM (
          SELECT *, bool_or(edited_paths IS NOT NULL) OVER (ORDER BY at) AS is_after_edit FROM (
            SELECT at, families, failed_families, edited_paths, extra FROM events o
            WHERE o.status = 'ok' AND o.session_id = f.session_id AND o.at > f.at AND o.at < f.at + ${NEXT_MINUTES} * interval '1 minute'
              AND o.at >= ${new Date(slice.fromMs)}
            ORDER BY o.at LIMIT ${NEXT_CALLS}
          ) soon
        ) marked WHERE NOT is_after_edit AND cardinality(families) = 1 AND failed_families IS NULL
      ) following
      WHERE ${inSlice(slice, "at")} AND status = 'failed' AND cardinality(families) = 1 AND failed_families IS NOT NULL
        AND (coalesce(extra -> 'namedPaths', '[]') = '[]' OR extra ->> 'excerpt' ~* ${NOT_INSTALLED}) AND next IS NOT NULL
    ) followed`;
  return JSON.parse(failures);
}

function findSwitch(failure: Failure): Switch[] {
  const tried = readWay(failure);
  if (!tried) return [];
  for (const working of failure.next) {
    const works = readWay(working);
    // It worked when tried again, so the way was not at fault.
    if (works?.words.join() === tried.words.join()) break;
    if (works && isSamePurpose(tried, works))
      return [{ failure, working, tried: tried.words, works: works.words }];
  }
  return [];
}

/** `pytest *` also matches inside `uv run pytest`, which then needs an exception. */
function draftMatchers({ tried, works, working }: Switch): Pick<PolicyRule, "command" | "except"> {
  const command = startingWith(tried);
  const { result } = compileJudge({ id: "draft", stage: "log", command })({
    tool: "Bash",
    facts: working.facts,
  });
  return result === "miss" ? { command } : { command, except: [{ command: startingWith(works) }] };
}

function describe(repo: RepoPolicy, example: Switch, failures: number, switches: number): Finding {
  const [tried, works] = [example.tried.join(" "), example.works.join(" ")];
  const { family } = example.failure;
  return {
    kind: "better-way",
    repo,
    subject: tried,
    weight: switches,
    title: `Use \`${works}\` in place of \`${tried}\``,
    evidence: `${counted(failures, "run")} of \`${family}\` failed, and after ${switches} of them \`${works}\` worked${tried === family ? "" : ` where \`${tried}\` had not`}.`,
    events: { measure: "failed-runs", key: family },
    draft: draftRule(repo, `use ${works}`, {
      stage: "log",
      ...draftMatchers(example),
      message: `${tried} keeps failing in this repository.`,
      instead: works,
    }),
  };
}

/** Commands that keep failing, and that the agent then replaces with one that works. */
export const findBetterWays: Finder = async (slice, repos) => {
  const switches = (await listFailures(slice)).flatMap(findSwitch);
  const candidates = [
    ...groupBy(switches, ({ failure, tried }) => JSON.stringify([failure.repoId, tried])).values(),
  ].flatMap((all) => {
    const [usual = []] = [...groupBy(all, ({ works }) => works.join(" ")).values()].sort(
      (a, b) => b.length - a.length,
    );
    const [example] = usual;
    const isHabit =
      usual.length >= MIN_TIMES && new Set(usual.map(({ failure }) => failure.session)).size > 1;
    return example && isHabit ? [{ ...example.failure, example, count: usual.length }] : [];
  });
  const families = candidates.map(({ family }) => family);
  const [countFailures, countRuns] = await Promise.all([
    lookUpCounts(slice, "failed-runs", families),
    lookUpCounts(slice, "runs", families),
  ]);

  return withRepos(candidates, repos).flatMap(({ repo, family, facts, example, count }) => {
    const failures = countFailures(repo.id, family);
    // Two ways to start one family share their counts, so there the switches have to speak for themselves.
    const mostlyFails = family === example.working.family || failures * 2 >= countRuns(repo.id, family);
    return mostlyFails && !isCovered(repo, { tool: "Bash", facts })
      ? [describe(repo, example, failures, count)]
      : [];
  });
};
