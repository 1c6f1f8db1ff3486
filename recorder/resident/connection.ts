import { timingSafeEqual } from "node:crypto";
import type { Socket } from "node:net";
import type { Address } from "./address";

/** A larger payload goes to a process of its own, which gives its memory back when it ends. */
const MAX_REQUEST_BYTES = 8 * 1024 * 1024;
const IDLE_TIMEOUT_MS = 5000;

export interface Request {
  /** The few variables that the launcher forwards. */
  env: Record<string, string>;
  payload: string;
}

/**
 * Serves one launcher. It sends the key and gets the proof. It then sends `NAME=value` fields, an empty field
 * and the payload, each ended by a NUL, and gets one line: `answer <JSON, if any>`, or `decline`.
 */
export function serveConnection(
  socket: Socket,
  { key, proof }: Pick<Address, "key" | "proof">,
  handle: (request: Request, connectedAt: number) => string | undefined,
): void {
  const connectedAt = performance.now();
  const expected = Buffer.from(`${key}\n`);
  socket.setTimeout(IDLE_TIMEOUT_MS, () => socket.destroy()).on("error", () => {});
  socket.once("data", (greeting: Buffer) => {
    if (greeting.length !== expected.length || !timingSafeEqual(greeting, expected))
      return void socket.destroy();
    socket.write(`${proof}\n`);
    readRequest(socket, (request) => {
      const answer = request && handle(request, connectedAt);
      socket.end(answer === undefined ? "decline\n" : `answer ${answer}\n`);
    });
  });
}

function readRequest(socket: Socket, onRequest: (request: Request | undefined) => void): void {
  const chunks: Buffer[] = [];
  let bytes = 0;

  socket.on("data", (chunk: Buffer) => {
    bytes += chunk.length;
    const isTooLarge = bytes > MAX_REQUEST_BYTES;
    if (!isTooLarge) chunks.push(chunk);
    if (chunk.at(-1) === 0) {
      if (isTooLarge) return onRequest(undefined);
      const text = Buffer.concat(chunks).toString();
      const headerEnd = text.indexOf("\0\0");
      if (headerEnd >= 0 && text.length > headerEnd + 2) {
        return onRequest({
          env: parseFields(text.slice(0, headerEnd)),
          payload: text.slice(headerEnd + 2, -1),
        });
      }
    }
    // bash holds back the end of a long payload until the start is acknowledged (Nagle's algorithm), and
    // the kernel delays that by 40 ms unless it has something to send. The launcher skips the spaces.
    socket.write(" ");
  });
}

function parseFields(header: string): Record<string, string> {
  return Object.fromEntries(
    header
      .split("\0")
      .map((field) => [field.slice(0, field.indexOf("=")), field.slice(field.indexOf("=") + 1)]),
  );
}
