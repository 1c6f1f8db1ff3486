import { escapePattern } from "@/core/policy";
import { inSlice } from "@/features/analytics";
import { db } from "@/server/database";
import {
  counted,
  draftRule,
  type Finder,
  type Finding,
  isCovered,
  lookUpCounts,
  MIN_TIMES,
  withRepos,
} from "./finding";

/** Asking at every edit is worth it only where many of them break something. Repairs count as edits too. */
const MIN_BREAK_RATE = 0.2;

/** Files whose edits keep breaking a check, in more than one session. */
export const findFragileFiles: Finder = async (slice, repos) => {
  const files = await db().$queryRaw<{ repoId: number; path: string; breaks: number; sessions: number }[]>`
    SELECT repo_id AS "repoId", path, count(*)::int AS breaks, count(DISTINCT session_id)::int AS sessions
    FROM episodes JOIN scopes ON scopes.id = scope_id WHERE path IS NOT NULL AND ${inSlice(slice, "broke_at")}
    GROUP BY 1, 2 HAVING count(*) >= ${MIN_TIMES} AND count(DISTINCT session_id) > 1`;
  const countEdits = await lookUpCounts(
    slice,
    "edits",
    files.map(({ path }) => path),
  );

  return withRepos(files, repos).flatMap(({ repo, path, breaks, sessions }): Finding[] => {
    const edits = countEdits(repo.id, path);
    if (
      edits === 0 ||
      breaks < edits * MIN_BREAK_RATE ||
      isCovered(repo, { tool: "Edit", facts: { writes: [path] } })
    )
      return [];
    return [
      {
        kind: "ask",
        repo,
        subject: path,
        weight: breaks,
        title: `Ask before changing \`${path}\``,
        evidence: `${counted(edits, "edit")} of it broke a check ${counted(breaks, "time")}, in ${counted(sessions, "session")}.`,
        events: { measure: "edits", key: path },
        draft: draftRule(repo, `careful ${path.split("/").slice(-2).join(" ")}`, {
          stage: "ask",
          write: escapePattern(path),
          message: "Changes to this file often break a check.",
        }),
      },
    ];
  });
};
