import * as v from "valibot";
import type { Briefing } from "@/core/protocol";
import { fileList } from "@/features/files";
import { db } from "@/server/database";
import { listLines } from "./list-lines";
import { isPlainPath } from "./plain-text";

const MAX_FILES = 10;

/** What a session is told of a repository's last 30 days. */
export async function getBriefing(repoKey: string): Promise<Briefing> {
  const repo = await db().repo.findUnique({ where: { key: repoKey } });
  if (!repo) return { fragileFiles: [], suggestions: [] };
  const query = v.parse(fileList.querySchema, { repo: String(repo.id) });
  const files = await fileList.load(query, { limit: 100, offset: 0 });
  const lines = await listLines({ repo: repo.id, tz: "UTC", dismissed: "false" });
  return {
    fragileFiles: files.rows
      .filter(({ path, breaks }) => breaks > 0 && isPlainPath(path))
      .slice(0, MAX_FILES)
      .map(({ path, edits, breaks }) => ({ path, edits, breaks })),
    suggestions: lines.rows.map(({ line, evidence }) => ({ line, evidence })),
  };
}
