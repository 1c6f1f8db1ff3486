/** A refusal whose message is meant for whoever asked. Any other error is a fault of ours. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly headers: Record<string, string> = {},
  ) {
    super(message);
  }
}

/** A reason not to start, as one sentence that says what to do. */
export class StartError extends Error {}

export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && "code" in error ? String(error.code) : undefined;
}
