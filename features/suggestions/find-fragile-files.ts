import { escapePattern } from "@/core/policy";
import { inSlice, type Slice } from "@/features/analytics";
import type { RepoPolicy } from "@/features/backtest";
import { db } from "@/server/database";
import { plural } from "@/ui/format";
import { draftRule, type Finder, isCovered, lookUpCounts, MIN_TIMES, withRepos } from "./finding";

/** Asking at every edit is worth it only where many of them break something. Repairs count as edits too. */
const MIN_BREAK_RATE = 0.2;

/** Files whose edits keep breaking a check, in more than one session. */
export async function listFragileFiles(slice: Slice, repos: RepoPolicy[]) {
  const files = await db().$queryRaw<
    { repoId: number; path: string; breaks: number; sessions: number; family: string }[]
  >`
    SELECT repo_id AS "repoId", path, count(*)::int AS breaks, count(DISTINCT session_id)::int AS sessions,
      mode() WITHIN GROUP (ORDER BY family) AS family
    FROM episodes JOIN scopes ON scopes.id = scope_id WHERE path IS NOT NULL AND ${inSlice(slice, "broke_at")}
    GROUP BY 1, 2 HAVING count(*) >= ${MIN_TIMES} AND count(DISTINCT session_id) > 1`;
  const countEdits = await lookUpCounts(
    slice,
    "edits",
    files.map(({ path }) => path),
  );

  return withRepos(files, repos).flatMap((file) => {
    const { repo, path, breaks, sessions } = file;
    const edits = countEdits(repo.id, path);
    const evidence = `${plural(edits, "edit")} of it broke a check ${plural(breaks, "time")}, in ${plural(sessions, "session")}.`;
    return edits > 0 && breaks >= edits * MIN_BREAK_RATE ? [{ ...file, evidence }] : [];
  });
}

export const findFragileFiles: Finder = async (slice, repos) =>
  (await listFragileFiles(slice, repos))
    .filter(({ repo, path }) => !isCovered(repo, { tool: "Edit", facts: { writes: [path] } }))
    .map(({ repo, path, breaks, evidence }) => ({
      kind: "ask",
      repo,
      subject: path,
      weight: breaks,
      title: `Ask before changing \`${path}\``,
      evidence,
      events: { measure: "edits", key: path },
      draft: draftRule(repo, `careful ${path.split("/").slice(-2).join(" ")}`, {
        stage: "ask",
        write: escapePattern(path),
        message: "Changes to this file often break a check.",
      }),
    }));
