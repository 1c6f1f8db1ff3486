import type { Outcome } from "@/core/events/schema";
import type { Step } from "@/core/time-range";

export interface BacktestSample {
  eventId: string;
  at: string;
  tool: string;
  /** The call's command line or path, else its tool. */
  text: string;
  /** Where in `text` the matched part starts and ends. Null where `text` does not spell it out. */
  mark: [start: number, end: number] | null;
  /** Null where no outcome was reported. */
  status: Outcome["status"] | null;
  person: string;
  personId: number | null;
}

/** What a rule would have matched in a repository's stored calls. */
export interface Backtest {
  hits: number;
  /** Calls that might have matched: what would settle it was redacted, cut or never read. They are not hits. */
  unknown: number;
  people: number;
  sessions: number;
  /** Hits whose call then ran and succeeded, and which a block would have stopped. */
  succeeded: number;
  /** Hits that the rule's `rewrite` would have corrected, and so not stopped. */
  corrected: number;
  step: Step;
  series: { from: string; to: string; hits: number }[];
  /** The latest hits, each with a different text. */
  samples: BacktestSample[];
  /** The other active published rules that match some of the same calls, most first. */
  overlaps: { rule: string; hits: number }[];
}

/** One line of a streamed backtest. The last is a result or an error. */
export type BacktestLine = { progress: number } | { result: Backtest } | { error: string };
