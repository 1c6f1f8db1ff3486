import type { HookEvent } from "@/core/events/schema";
import { compileTeamPatterns, redact, redactEvent } from "@/core/redaction";
import { db, prepared, toJson, type Statements } from "@/server/database";
import { Refusal } from "@/server/errors";
import { compileMarks, type ScrubMark } from "./scrub-marks";

interface RepoPatterns {
  key: string;
  patterns: string[] | null;
}

export interface TeamRedaction {
  redact(this: void, event: HookEvent): HookEvent;
  redactText(text: string, repoKey: string): string;
  /** Call it under the lock on history. It refuses if a string was scrubbed since this was loaded. */
  checkIsCurrent(transaction: Statements): Promise<void>;
}

/**
 * The built-in redaction, with the scrubbed strings and the patterns of each repository's published policy. A policy
 * that only some machine has uploaded does not count, or one person could blank everyone's events.
 */
export async function loadTeamRedaction(keys: string[]): Promise<TeamRedaction> {
  const [{ marks, published }] = await db().$queryRaw<
    [{ marks: ScrubMark[]; published: RepoPatterns[] }]
  >(prepared`
    SELECT (SELECT coalesce(json_agg(scrubs), '[]') FROM scrubs) AS marks, coalesce(json_agg(listed), '[]') AS published FROM (
      SELECT key, (
        SELECT body -> 'redact' FROM policies WHERE repo_id = repos.id
          AND hash = (SELECT hash FROM policy_versions WHERE repo_id = repos.id ORDER BY version DESC LIMIT 1)
      ) AS patterns FROM repos WHERE key IN (SELECT json_array_elements_text(${toJson(keys)}::json))
    ) listed`);
  const findScrubbed = compileMarks(marks);
  const finders = new Map(
    published.map(({ key, patterns }) => {
      const findShapes = compileTeamPatterns(patterns ?? []);
      const findBoth =
        findShapes && findScrubbed && ((text: string) => [...findShapes(text), ...findScrubbed(text)]);
      return [key, findBoth ?? findShapes];
    }),
  );
  const finderFor = (repoKey: string) => finders.get(repoKey) ?? findScrubbed;
  return {
    redact: (event) => redactEvent(event, finderFor(event.repo.key)),
    redactText: (text, repoKey) => redact(text, finderFor(repoKey)),
    async checkIsCurrent(transaction) {
      const [{ count }] = await transaction.$queryRaw<[{ count: number }]>(
        prepared`SELECT count(*)::int FROM scrubs`,
      );
      if (count !== marks.length)
        throw new Refusal(503, "A string was scrubbed while this batch was being read. Send it again.");
    },
  };
}
