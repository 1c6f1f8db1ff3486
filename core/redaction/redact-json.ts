import { redact } from "./redact";
import { type FindSpans, REDACTED } from "./values";

const LIMITS = { text: 2000, searched: 20_000, items: 50, depth: 10, total: 32_000 } as const;
const CUT = "[cut]";

/** A copy of any JSON value, in its own shape, with secrets masked, `home` as `~`, and its size bounded. */
export function redactJson(json: unknown, home: string, findOwn?: FindSpans): unknown {
  let room: number = LIMITS.total;

  function cleanText(text: string): string {
    // Far more is searched than kept, so that a secret which the cut goes through is still recognised.
    const searched = text.slice(0, LIMITS.searched);
    const cleaned = redact(searched, findOwn).replaceAll(`${home}/`, "~/");
    const isCut = cleaned.length > LIMITS.text || searched.length < text.length;
    const kept = isCut ? cleaned.slice(0, LIMITS.text).replace(/\S{1,200}$/, "") + CUT : cleaned;
    room -= kept.length;
    return kept;
  }

  function clean(value: unknown, key: string, depth: number): unknown {
    if ((room -= 10) < 0 || depth > LIMITS.depth) return CUT;
    if (typeof value === "string" || typeof value === "number") {
      // Some values are secrets only by their name.
      const sample = JSON.stringify({ [key]: String(value).slice(0, 200) });
      if (redact(sample).endsWith(`:"${REDACTED}"}`)) return REDACTED;
      return typeof value === "string" ? cleanText(value) : value;
    }
    if (typeof value !== "object" || value === null) return value;
    const all = Object.entries(value);
    const entries = all.slice(0, LIMITS.items);
    const isCut = entries.length < all.length;
    if (Array.isArray(value))
      return [...entries.map(([, item]) => clean(item, key, depth + 1)), ...(isCut ? [CUT] : [])];
    return Object.fromEntries([
      ...entries.map(([name, item]) => [
        room < 0 ? CUT : cleanText(name),
        clean(item, name.slice(0, 200), depth + 1),
      ]),
      ...(isCut ? [[CUT, CUT]] : []),
    ]);
  }

  return clean(json, "", 0);
}
