import { join } from "node:path";
import * as v from "valibot";
import { digest } from "@/core/claude-code";
import type { HookEvent } from "@/core/events/schema";
import { attempt } from "../errors";
import { ageOf, claimFile, listFolder, readJson, remove, statOf, writePrivate } from "../machine/files";
import { privatePath } from "../machine/private-folder";

const PAUSES_FILE = privatePath("pauses.json");
/** A file for each call that started during a pause. Its outcome repeats the command, and may come after the pause. */
const HIDDEN_CALLS = privatePath("paused-calls");
const MAX_CALL_MS = 7 * 24 * 3600_000;

/** Every pause is kept, since a transcript that covers it can be imported at any time. Only the last can be open. */
const pausesSchema = v.array(v.object({ from: v.number(), to: v.optional(v.number()) }));
type Pauses = v.InferOutput<typeof pausesSchema>;

let known: { stamp?: string; pauses: Pauses } = { pauses: [] };

/** One `stat` is all that this costs a hook, unless the file has changed. */
export function readPauses(): Pauses {
  const stats = statOf(PAUSES_FILE);
  const stamp = stats && `${stats.ino} ${stats.mtimeMs} ${stats.size}`;
  // A damaged file may have held a pause, so it counts as one.
  if (stamp !== known.stamp)
    known = { stamp, pauses: stats ? (readJson(PAUSES_FILE, pausesSchema) ?? [{ from: 0 }]) : [] };
  return known.pauses;
}

export function writePauses(pauses: Pauses): void {
  writePrivate(PAUSES_FILE, JSON.stringify(pauses));
  for (const name of listFolder(HIDDEN_CALLS))
    if (ageOf(join(HIDDEN_CALLS, name)) > MAX_CALL_MS) remove(join(HIDDEN_CALLS, name));
}

/** When the pause that is in force began. By default, as of the last time that this process spooled. */
export function pausedSince(pauses = known.pauses): number | undefined {
  const last = pauses.at(-1);
  return last?.to === undefined ? last?.from : undefined;
}

/** Leaves out what happened during a pause, whether a hook reports it now or a transcript later. */
export function withoutPaused(events: HookEvent[]): HookEvent[] {
  const pauses = events.length === 0 ? [] : readPauses();
  if (pauses.length === 0) return events;
  const isClockSetBack = Date.now() < (pausedSince(pauses) ?? 0);
  return events.filter(({ at, kind, call }) => {
    const mark = call?.id && join(HIDDEN_CALLS, digest(call.id));
    const isPaused = isClockSetBack || pauses.some(({ from, to = Infinity }) => from <= at && at <= to);
    if (isPaused && mark && kind === "call") attempt(() => claimFile(mark));
    return !isPaused && !(mark && statOf(mark));
  });
}
