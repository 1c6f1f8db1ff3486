import { escapePattern } from "@/core/policy";
import { measured, type Slice } from "@/features/analytics";
import type { RepoPolicy } from "@/features/backtest";
import { isBreakIn } from "@/features/files";
import { queryMany, sql } from "@/server/database";
import { plural } from "@/ui/format";
import { draftRule, type Finder, MIN_TIMES, withRepos } from "./finding";

/** Asking at every edit is worth it only where many of them break something. Repairs count as edits too. */
const MIN_BREAK_RATE = 0.2;

interface FragileFile {
  repoId: number;
  path: string;
  edits: number;
  breaks: number;
  sessions: number;
  family: string;
}

/** Files whose edits keep breaking a check, in more than one session. */
export async function listFragileFiles(slice: Slice, repos: RepoPolicy[]) {
  const files = await queryMany<FragileFile>(sql`
    WITH broken AS MATERIALIZED (
      SELECT repo_id, path, count(*) AS breaks FROM episodes WHERE ${isBreakIn(slice)} GROUP BY 1, 2 HAVING count(*) >= ${MIN_TIMES}
    ), fragile AS MATERIALIZED (
      SELECT repo_id, path, sum(edits) AS edits FROM (
        SELECT repo_id, path, breaks, 0 AS edits FROM broken
        UNION ALL
        SELECT repo_id, key, 0, count FROM (${measured(slice, ["edits"])}) m WHERE ((repo_id, key) IN (SELECT repo_id, path FROM broken)) IS TRUE
      ) parts GROUP BY 1, 2 HAVING sum(edits) > 0 AND sum(breaks) >= sum(edits) * ${MIN_BREAK_RATE}::float8
    )
    SELECT repo_id AS "repoId", path, edits, figures.* FROM fragile, LATERAL (
      SELECT count(*) AS breaks, count(DISTINCT session_id) AS sessions, mode() WITHIN GROUP (ORDER BY family) AS family
      FROM episodes WHERE ${isBreakIn(slice)} AND repo_id = fragile.repo_id AND path = fragile.path
    ) figures WHERE sessions > 1`);
  return withRepos(files, repos).map((file) => ({
    ...file,
    evidence: `${plural(file.edits, "edit")} of it broke a check ${plural(file.breaks, "time")}, in ${plural(file.sessions, "session")}.`,
  }));
}

export const findFragileFiles: Finder = async (slice, repos) =>
  (await listFragileFiles(slice, repos)).map(({ repo, path, breaks, evidence }) => ({
    kind: "ask",
    repo,
    subject: path,
    call: { tool: "Edit", facts: { writes: [path] } },
    weight: breaks,
    title: `Ask before changing \`${path}\``,
    evidence,
    events: { measure: "edits", key: path },
    brokenFile: path,
    draft: draftRule(repo, `careful ${path.split("/").slice(-2).join(" ")}`, {
      stage: "ask",
      write: escapePattern(path),
      message: "Changes to this file often break a check.",
    }),
  }));
