import { db, storableJson } from "@/server/database";
import type { BacktestSample } from "./types";

const MAX_SAMPLES = 10;

/** A character that is no space, quote or escape. */
const SIGNIFICANT = /[^\s"'\\]/g;

export interface Hit {
  atMs: number;
  session: number;
  tool: string;
  target: string | null;
  part: string;
}

/** The latest hits, each with a different text. */
export function keepLatest(hits: Hit[]): Hit[] {
  const byText = new Map<string, Hit>();
  for (const hit of hits.toSorted((a, b) => b.atMs - a.atMs)) {
    const text = hit.target ?? hit.tool;
    if (!byText.has(text)) byText.set(text, hit);
    if (byText.size === MAX_SAMPLES) break;
  }
  return [...byText.values()];
}

/** The engine reports a command without its quotes and a path from the root, so the text may spell either otherwise. */
function locate(part: string, text: string): BacktestSample["mark"] {
  const places = [...text.matchAll(SIGNIFICANT)].map(({ index }) => index);
  const bare = places.map((place) => text[place]).join("");
  const names = (part.match(SIGNIFICANT) ?? []).join("").split("/");
  for (const spelling of names.map((_, index) => names.slice(index).join("/")).filter(Boolean)) {
    for (let at = bare.indexOf(spelling); at >= 0; at = bare.indexOf(spelling, at + 1)) {
      const [start, end] = [places[at] ?? 0, (places[at + spelling.length - 1] ?? 0) + 1];
      if (!/\w/.test(text.charAt(start - 1) + text.charAt(end))) return [start, end];
    }
  }
  return null;
}

export async function describeSamples(hits: Hit[]): Promise<BacktestSample[]> {
  const wanted = hits.map(({ atMs, ...hit }) => ({ ...hit, at: new Date(atMs) }));
  const rows = await db().$queryRaw<(Omit<BacktestSample, "at" | "mark"> & { at: Date; part: string })[]>`
    SELECT e.id::text AS "eventId", hit.at, hit.tool, coalesce(hit.target, hit.tool) AS text, part, people.name AS person, people.id AS "personId", (
      SELECT status FROM events o WHERE o.session_id = session AND o.call_id = e.call_id AND o.kind = 'outcome' LIMIT 1
    ) AS status
    FROM json_to_recordset(${storableJson(JSON.stringify(wanted))}::json)
      AS hit (at timestamptz, session int, tool text, target text, part text),
    LATERAL (
      SELECT id, call_id, scope_id FROM events
      WHERE at = hit.at AND hour_of(events.at) = hour_of(hit.at) AND session_id = session AND kind = 'call' AND tool = hit.tool
        AND target IS NOT DISTINCT FROM hit.target LIMIT 1
    ) e JOIN scopes ON scopes.id = scope_id JOIN people ON people.id = person_id
    ORDER BY hit.at DESC`;
  return rows.map(({ at, part, ...row }) => ({ ...row, at: at.toISOString(), mark: locate(part, row.text) }));
}
