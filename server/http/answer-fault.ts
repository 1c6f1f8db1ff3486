import { errorCode } from "../errors";
import { log } from "../observability/log";
import { runtime } from "../runtime";
import { RETRY_AFTER_SECONDS, UNAVAILABLE } from "./unavailable";

/** The answer to an error that no route expected. */
export async function answerFault(err: unknown): Promise<Response> {
  if (await runtime().watch?.wasLost()) return unavailable(UNAVAILABLE.database);
  if (hasWaitedTooLong(err)) return unavailable(UNAVAILABLE.busy);
  log().error({ err }, "A request failed");
  return Response.json({ error: "The server failed. Try again; its log has the cause." }, { status: 500 });
}

/** Prisma's code is for a transaction that timed out. The pool's, for a free connection or a new one, have only words. */
function hasWaitedTooLong(error: unknown): boolean {
  return (
    errorCode(error) === "P2028" ||
    /timeout exceeded when trying to connect|due to connection timeout/.test(String(error))
  );
}

function unavailable(error: string): Response {
  return Response.json({ error }, { status: 503, headers: { "retry-after": String(RETRY_AFTER_SECONDS) } });
}
