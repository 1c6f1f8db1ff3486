import type { IncomingMessage, ServerResponse } from "node:http";
import { BATCH_LIMITS } from "@/core/protocol";
import { UNAVAILABLE } from "../http/unavailable";
import { refuse } from "./refuse";

const MAX_BODY_BYTES = BATCH_LIMITS.bytes;
const MAX_HELD_BYTES = 64 * 1024 * 1024;
const MAX_ARRIVING = 1024;
/** A body that has been arriving for this long gives way when there is no room for another. */
const SLOW_MS = 2000;

interface Received {
  bytes: number;
  /** Gives its room back. */
  release(): void;
}

/**
 * Holds each request back until its body has arrived, within one budget for all of them. A slow sender then
 * costs only the bytes that it has sent, and never a turn in the app.
 */
export function receiveBodies() {
  let heldBytes = 0;
  /** Oldest first. */
  const arriving = new Set<{ startedAt: number; drop(status: number, error: string): void }>();

  function makeRoom(bytes: number, count: number): boolean {
    const fits = () => heldBytes + bytes <= MAX_HELD_BYTES && arriving.size + count <= MAX_ARRIVING;
    for (const body of arriving) {
      if (fits() || performance.now() - body.startedAt < SLOW_MS) break;
      body.drop(408, "The request's body arrived too slowly for a busy server. Send it again.");
    }
    return fits();
  }

  /** Gives undefined if the request has been refused or abandoned. Call it before any of the body is parsed. */
  function receive(request: IncomingMessage, response: ServerResponse): Promise<Received | undefined> {
    return new Promise((resolve) => {
      let bytes = 0;
      const release = () => {
        heldBytes -= bytes;
        bytes = 0;
      };
      const end = () => {
        arriving.delete(body);
        response.off("close", abandon);
        Reflect.deleteProperty(request, "push");
      };
      const abandon = () => {
        end();
        release();
        resolve(undefined);
      };
      const body = {
        startedAt: performance.now(),
        drop(status: number, error: string) {
          abandon();
          refuse(response, status, error);
        },
      };
      const tooLarge = () =>
        body.drop(413, `The request's body is over ${MAX_BODY_BYTES / 1024} KB. Send less at a time.`);

      const declaredBytes = Number(request.headers["content-length"] ?? 0);
      if (declaredBytes === 0 && !request.headers["transfer-encoding"]) return resolve({ bytes, release });
      if (declaredBytes > MAX_BODY_BYTES) return tooLarge();
      if (!makeRoom(declaredBytes, 1)) return body.drop(503, UNAVAILABLE.busy);
      arriving.add(body);
      response.on("close", abandon);

      // The body must stay unread in the request, where Next looks for it. Node's parser adds to it by `push`,
      // and goes on for as long as that gives true.
      const push = request.push.bind(request);
      request.push = (chunk: Buffer | null) => {
        if (chunk === null) {
          end();
          resolve({ bytes, release });
          return push(null);
        }
        if (bytes + chunk.length > MAX_BODY_BYTES) tooLarge();
        else if (!makeRoom(chunk.length, 0) && arriving.has(body)) body.drop(503, UNAVAILABLE.busy);
        if (!arriving.has(body)) return true;
        bytes += chunk.length;
        heldBytes += chunk.length;
        push(chunk);
        return true;
      };
    });
  }

  return { receive, heldBytes: () => heldBytes };
}
