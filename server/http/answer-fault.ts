import { log } from "../observability/log";

/** The answer to an error that no route expected. */
export function answerFault(err: unknown): Response {
  log().error({ err }, "A request failed");
  return Response.json({ error: "The server failed. Try again; its log has the cause." }, { status: 500 });
}
