import { destination, pino, stdTimeFunctions } from "pino";
import { describeError, withoutValues } from "./describe-error";
import { setLog } from "./log";

export const LOG_LEVELS = ["debug", "info", "warn", "error"] as const;

/** One JSON object a line, on standard error. Standard output is for the person who started the command. */
export function startLog(level: (typeof LOG_LEVELS)[number] = process.stderr.isTTY ? "warn" : "info"): void {
  const logger = pino(
    {
      level,
      timestamp: stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      serializers: { err: (error: unknown) => describeError(error) },
    },
    // A full disk loses lines of the log, and must not end the server.
    destination({ fd: 2, sync: true, maxLength: 1024 * 1024 }).on("error", () => {}),
  );
  setLog(logger);
  // Next reports a page's failure to the console, with whatever the error quotes.
  for (const method of ["warn", "error"] as const) {
    console[method] = (...parts: unknown[]) => {
      const words = parts.filter((part) => typeof part === "string").join(" ");
      logger[method]({ err: parts.find((part) => part instanceof Error) }, withoutValues(words));
    };
  }
}
