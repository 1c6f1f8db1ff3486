import type { PolicyRule } from "@/core/policy";
import { inSlice, type Slice } from "@/features/analytics";
import { compileJudge, type RepoPolicy } from "@/features/backtest";
import { db } from "@/server/database";
import { capitalise, formatCount, plural } from "@/ui/format";
import {
  draftRule,
  type Finder,
  type Finding,
  lookUpCounts,
  MIN_TIMES,
  startingWith,
  withRepos,
} from "./finding";
import type { Switch } from "./record-switches";

/** For each command that fails in a repository: the way that most often works next, if that is a habit. */
function listHabits(slice: Slice) {
  return db().$queryRaw<{ repoId: number; count: number; example: Switch }[]>`
    SELECT "repoId", count, (SELECT detail FROM switches WHERE event_id = latest) AS example FROM (
      SELECT DISTINCT ON (repo_id, tried) repo_id AS "repoId", count(*)::int AS count,
        min(session_id) < max(session_id) AS spans_sessions, (array_agg(event_id ORDER BY at DESC))[1] AS latest
      FROM switches JOIN scopes ON scopes.id = scope_id WHERE ${inSlice(slice, "at")}
      GROUP BY repo_id, tried, works ORDER BY repo_id, tried, count DESC, works
    ) usual WHERE count >= ${MIN_TIMES} AND spans_sessions`;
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

/** How many of the failures the other way then put right. */
export const howOften = (switches: number, failures: number) =>
  switches >= failures ? "each time" : `${formatCount(switches)} of those times`;

function describe(repo: RepoPolicy, example: Switch, failures: number, switches: number): Finding {
  const [tried, works] = [example.tried.join(" "), example.works.join(" ")];
  const { family } = example.failure;
  return {
    kind: "better-way",
    repo,
    subject: tried,
    call: { tool: "Bash", facts: example.failure.facts },
    weight: switches,
    title: `Use \`${works}\` in place of \`${tried}\``,
    evidence:
      tried === family
        ? `${plural(failures, "run")} of \`${family}\` failed, and ${howOften(switches, failures)} \`${works}\` then worked.`
        : `${plural(failures, "run")} of this command failed. ${capitalise(howOften(switches, failures))} it was started as \`${tried}\`, and \`${works}\` then worked.`,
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
export async function listBetterWays(slice: Slice, repos: RepoPolicy[]) {
  const candidates = (await listHabits(slice)).map((habit) => ({ ...habit, ...habit.example.failure }));
  const families = candidates.map(({ family }) => family);
  const [countFailures, countRuns] = await Promise.all([
    lookUpCounts(slice, "failed-runs", families),
    lookUpCounts(slice, "runs", families),
  ]);

  return withRepos(candidates, repos).flatMap(({ repo, family, example, count }) => {
    const failures = countFailures(repo.id, family);
    // Two ways to start one family share their counts, so there the switches have to speak for themselves.
    const mostlyFails = family === example.working.family || failures * 2 >= countRuns(repo.id, family);
    return mostlyFails ? [{ repo, example, failures, count }] : [];
  });
}

export const findBetterWays: Finder = async (slice, repos) =>
  (await listBetterWays(slice, repos)).map(({ repo, example, failures, count }) =>
    describe(repo, example, failures, count),
  );
