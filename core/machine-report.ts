import * as v from "valibot";
import { repoSchema } from "./events/schema";

export const MAX_REPORTED_CHECKOUTS = 50;

/** Past this, a machine's events are noticeably out of place among the others. */
const MAX_CLOCK_SKEW_MS = 5 * 60_000;

const amount = v.pipe(v.number(), v.minValue(0), v.maxValue(2 ** 31 - 1));
const count = v.pipe(amount, v.integer());
const word = v.pipe(v.string(), v.regex(/^[\w.+-]{1,40}$/));
const recorderSchema = v.object({ version: word, build: word });

/** How a machine is doing. It goes with a batch about once a minute, and replaces the last one. */
export const machineReportSchema = v.object({
  /** Milliseconds since 1970, by the machine's clock. */
  at: v.pipe(v.number(), v.minValue(0), v.maxValue(Date.UTC(9999, 0))),
  /** The recorder that sent it. */
  recorder: recorderSchema,
  /** Events that wait for this server, beyond this batch. */
  backlog: count,
  /** Events and hook inputs that were lost on this machine, in all. */
  dropped: count,
  /** Of the latest hooks. */
  latency: v.optional(v.object({ hooks: count, medianMs: amount, p95Ms: amount })),
  /** The machine's checkouts whose policy names this server. `repo` is a repository's key. */
  checkouts: v.pipe(
    v.array(
      v.object({
        repo: repoSchema.entries.key,
        recorder: v.optional(recorderSchema),
        /** Whatever keeps Claude Code from running the hook there, a sentence each. */
        problems: v.pipe(v.array(v.pipe(v.string(), v.maxLength(200))), v.maxLength(10)),
      }),
    ),
    v.maxLength(MAX_REPORTED_CHECKOUTS),
  ),
});

export type MachineReport = v.InferOutput<typeof machineReportSchema>;
export type RecorderBuild = MachineReport["recorder"];

/** By release number alone: a pre-release counts as its release. */
export function isOlderVersion(version: string, other: string): boolean {
  const sortable = (text: string) =>
    text.replace(/[-+].*/, "").replace(/\d+/g, (digits) => digits.padStart(9, "0"));
  return sortable(version) < sortable(other);
}

/** Undefined where a machine's clock, which is `aheadMs` ahead of the server's, is near enough. */
export function describeClockSkew(aheadMs: number): string | undefined {
  if (Math.abs(aheadMs) <= MAX_CLOCK_SKEW_MS) return undefined;
  const distance = `${Math.round(Math.abs(aheadMs) / 60_000)} minutes ${aheadMs > 0 ? "ahead of" : "behind"}`;
  return `The machine's clock is ${distance} the server's, so its events get the wrong time.`;
}
