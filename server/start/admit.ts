import type { IncomingMessage, ServerResponse } from "node:http";
import PQueue from "p-queue";
import { UNAVAILABLE } from "../http/unavailable";
import type { App } from "./load-app";
import { receiveBodies } from "./receive-bodies";
import { refuse } from "./refuse";

/** A body over this size, or a compressed one, can take tens of megabytes once it is parsed. */
const LARGE_BODY_BYTES = 256 * 1024;
const LANES = { large: { running: 8, waiting: 128 }, ordinary: { running: 256, waiting: 512 } };
/** Less than a recorder waits for an answer. */
const MAX_WAIT_MS = 10_000;
/** How long the app is taken to be still working on a request whose sender left before any answer. */
const ABANDONED_MS = 10_000;

export type Admission = ReturnType<typeof admission>;

/** Bounds what is in the app and what waits for it. Large requests have a lane of their own, and hold up no page. */
export function admission() {
  const bodies = receiveBodies();
  const lanes = {
    large: { ...LANES.large, queue: new PQueue({ concurrency: LANES.large.running }) },
    ordinary: { ...LANES.ordinary, queue: new PQueue({ concurrency: LANES.ordinary.running }) },
  };
  const laneFor = ({ headers }: IncomingMessage, bytes: number) =>
    headers["content-encoding"] || bytes > LARGE_BODY_BYTES ? lanes.large : lanes.ordinary;
  const isFull = ({ queue, waiting }: typeof lanes.large) => queue.size >= waiting;

  async function admit(
    request: IncomingMessage,
    response: ServerResponse,
    app: App["handle"],
  ): Promise<void> {
    const refuseAsBusy = () => refuse(response, 503, UNAVAILABLE.busy);
    if (isFull(laneFor(request, Number(request.headers["content-length"])))) return refuseAsBusy();
    const body = await bodies.receive(request, response);
    if (!body) return;
    const lane = laneFor(request, body.bytes);
    const waiting = new AbortController();
    const giveUp = () => waiting.abort();
    if (isFull(lane)) giveUp();
    const timer = setTimeout(giveUp, MAX_WAIT_MS);
    response.on("close", giveUp);
    const run = () => {
      clearTimeout(timer);
      response.off("close", giveUp);
      return untilFinished(app(request, response), response);
    };
    try {
      await lane.queue.add(run, { signal: waiting.signal });
    } catch (error) {
      if (!waiting.signal.aborted) throw error;
      refuseAsBusy();
    } finally {
      clearTimeout(timer);
      body.release();
    }
  }

  return {
    admit,
    heldBytes: bodies.heldBytes,
    running: () => lanes.large.queue.pending + lanes.ordinary.queue.pending,
    waiting: () => lanes.large.queue.size + lanes.ordinary.queue.size,
  };
}

/** Next's promise never settles if the sender leaves while the answer is being written. */
function untilFinished(handled: Promise<void>, response: ServerResponse): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  let isHandled = false;
  const left = new Promise<void>((resolve) => {
    response.once("close", () => {
      if (!isHandled) timer = setTimeout(resolve, response.headersSent ? 0 : ABANDONED_MS);
    });
  });
  return Promise.race([handled, left]).finally(() => {
    isHandled = true;
    clearTimeout(timer);
  });
}
