import type { Logger } from "pino";

type Log = Pick<Logger, "debug" | "info" | "warn" | "error">;

// Start-up and Next's routes are separate bundles.
const holder = globalThis as { hooklineLog?: Log };

export function setLog(logger: Log): void {
  holder.hooklineLog = logger;
}

/**
 * As in `log().error({ err, repoId }, "A backtest failed")`. The message is fixed text, and the fields are ids and
 * counts: never a secret, an address or anything from an event. An error goes under `err`, which strips the
 * values that it quotes.
 */
export function log(): Log {
  return holder.hooklineLog ?? console;
}
