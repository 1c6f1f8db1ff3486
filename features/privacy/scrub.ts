import * as v from "valibot";
import type { HookEvent } from "@/core/events/schema";
import { REDACTED, redactEvent } from "@/core/redaction";
import { lockHistory } from "@/features/analytics";
import { countRewrites, rewriteEvents } from "@/features/history";
import { compileMarks, isMarkOf, markOf } from "@/features/redaction";
import { audit } from "@/server/audit";
import type { Actor } from "@/server/auth";
import { db } from "@/server/database";
import { sqlStateOf } from "@/server/database/sql-state";
import { Refusal } from "@/server/errors";
import { SCRUB_LIMITS } from "@/core/privacy-limits";
import { findUnchangeable, scrubRecords } from "./scrub-records";

const { minLength, maxLength } = SCRUB_LIMITS;
const EXPECTED = `Expected text of ${minLength} to ${maxLength} characters`;

export const scrubSchema = v.object(
  {
    text: v.pipe(
      v.string(EXPECTED),
      v.trim(),
      v.minLength(minLength, EXPECTED),
      v.maxLength(maxLength, EXPECTED),
      v.check(
        (text) => !text.includes(REDACTED) && !REDACTED.includes(text),
        `Give only the part that is not yet ${REDACTED}`,
      ),
    ),
  },
  "Expected an object with `text`",
);

export interface ScrubResult {
  events: number;
  /** Where the string also is and cannot be changed, such as a published policy. */
  remainsIn: string[];
}

type Rewrite = (event: HookEvent) => HookEvent;

function occursIn(value: unknown, text: string): boolean {
  if (typeof value === "string") return value.includes(text);
  return typeof value === "object" && Object.values(value ?? {}).some((part) => occursIn(part, text));
}

/** Gives `work` what takes the text out of an event, and reports how far that gets. */
async function withRewrite(text: string, work: (rewrite: Rewrite) => Promise<number>): Promise<ScrubResult> {
  const find = compileMarks([markOf(text)]);
  const inEvents = new Set<string>();
  try {
    const events = await work((event) => {
      if (!occursIn(event, text)) return event;
      const rewritten = redactEvent(event, find);
      if (occursIn({ ...rewritten, repo: null }, text))
        inEvents.add("an event's id or label, such as its session, its rule or its gate");
      return rewritten;
    });
    return { events, remainsIn: [...(await findUnchangeable(text)), ...inEvents] };
  } catch (error) {
    if (error instanceof Refusal) throw error;
    // A database error can quote a value, and errors are logged.
    const code = sqlStateOf(error) ?? (error as Error).name;
    // oxlint-disable-next-line preserve-caught-error -- The cause is what must not be logged.
    throw new Error(`A scrub failed (${code}). It is safe to repeat.`);
  }
}

export function previewScrub(text: string): Promise<ScrubResult> {
  return withRewrite(text, (rewrite) => countRewrites(text, rewrite));
}

/** Replaces a string throughout history, and in every event that arrives from now on. */
export function scrub(actor: Actor, text: string): Promise<ScrubResult> {
  return withRewrite(text, async (rewrite) => {
    await rememberScrub(actor, text);
    const events = await rewriteEvents(text, rewrite);
    await scrubRecords(text);
    return events;
  });
}

function rememberScrub(actor: Actor, text: string): Promise<void> {
  return db().$transaction(async (transaction) => {
    // A batch that is being stored ends first, so the rewrite meets it. Any later one sees the mark.
    await lockHistory(transaction);
    const marks = await transaction.scrub.findMany();
    if (!marks.some((mark) => isMarkOf(mark, text))) {
      if (marks.length >= SCRUB_LIMITS.strings)
        throw new Refusal(
          409,
          `At most ${SCRUB_LIMITS.strings} strings can be scrubbed. Describe their shape in the policy's "redact".`,
        );
      await transaction.scrub.create({ data: markOf(text) });
    }
    await audit(transaction, actor, "deletion.string-scrubbed");
  });
}
