import { Refusal, StartError } from "../errors";
import { describeError } from "../observability/describe-error";

/** Tells the person why a command stopped, and gives its exit code. */
export function reportFailure(error: unknown): number {
  if (error instanceof StartError || error instanceof Refusal) {
    process.stderr.write(`${error.message}\n`);
  } else {
    const { message, stack = [] } = describeError(error);
    process.stderr.write(`${[`Hookline failed: ${message}`, ...stack].join("\n    at ")}\n`);
  }
  return 1;
}
