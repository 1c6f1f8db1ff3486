import { log } from "@/server/observability/log";
import { runBacktest, type Trial } from "./run-backtest";
import type { BacktestLine } from "./types";

const NDJSON = "application/x-ndjson";

/** Answers with the result, or with lines of progress first if the request accepts them. Stops once nobody listens. */
export async function answerBacktest(trial: Trial, { headers, signal }: Request): Promise<Response> {
  const run = runBacktest(trial);
  if (!headers.get("accept")?.includes(NDJSON)) {
    while (!signal.aborted) {
      const { done, value } = await run.next();
      if (done) return Response.json(value);
    }
    return new Response(null, { status: 499 });
  }

  const nextLine = (): Promise<BacktestLine> =>
    run.next().then(
      (next) => (next.done ? { result: next.value } : { progress: Math.floor(next.value * 1000) / 1000 }),
      (err: unknown) => {
        log().error({ err }, "A backtest failed");
        return { error: "The backtest failed. Try again; the server's log has the cause." };
      },
    );
  // A page is read only when the stream is pulled, and a cancelled stream is never pulled again.
  const lines = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const line = await nextLine();
      controller.enqueue(new TextEncoder().encode(`${JSON.stringify(line)}\n`));
      if (!("progress" in line)) controller.close();
    },
  });
  // Compression and proxies would hold the lines back.
  return new Response(lines, {
    headers: { "content-type": NDJSON, "cache-control": "no-store, no-transform", "x-accel-buffering": "no" },
  });
}
