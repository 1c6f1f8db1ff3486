import { open } from "node:fs/promises";

export interface Line {
  /** Valid until more are asked for. Undefined for a line that is past the limit. */
  bytes: Buffer | undefined;
  /** Offsets in the file. `end` is past the newline. */
  start: number;
  end: number;
}

const CHUNK_BYTES = 256 * 1024;
const NEWLINE = 10;

/** A file's lines from an offset, through one buffer. `readline` knows no offsets, and holds a line of any length. */
export async function* streamLines(path: string, maxLineBytes: number, from = 0): AsyncGenerator<Line> {
  for await (const lines of streamLineBatches(path, maxLineBytes, from)) yield* lines;
}

/** The lines that each read completes, which are valid until the next are asked for. */
export async function* streamLineBatches(
  path: string,
  maxLineBytes: number,
  from = 0,
): AsyncGenerator<Line[]> {
  const file = await open(path);
  try {
    let buffer = Buffer.allocUnsafe(2 * CHUNK_BYTES);
    let [start, position, held] = [from, from, 0];
    const lineOf = (bytes: Buffer, end: number) => ({
      bytes: end - start > maxLineBytes ? undefined : bytes,
      start,
      end,
    });
    for (;;) {
      // The system gives memory only to the pages that are written.
      if (held + CHUNK_BYTES > buffer.length) {
        const larger = Buffer.allocUnsafe(maxLineBytes + CHUNK_BYTES);
        buffer.copy(larger, 0, 0, held);
        buffer = larger;
      }
      const { bytesRead } = await file.read(buffer, held, CHUNK_BYTES, position);
      if (bytesRead === 0) break;
      position += bytesRead;
      const filled = buffer.subarray(0, held + bytesRead);
      const lines: Line[] = [];
      let next = 0;
      for (let at = filled.indexOf(NEWLINE, held); at >= 0; at = filled.indexOf(NEWLINE, next)) {
        const end = position - filled.length + at + 1;
        lines.push(lineOf(filled.subarray(next, at), end));
        [start, next] = [end, at + 1];
      }
      yield lines;
      held = position - start > maxLineBytes ? 0 : filled.length - next;
      if (next > 0) buffer.copyWithin(0, next, next + held);
    }
    if (position > start) yield [lineOf(buffer.subarray(0, held), position)];
  } finally {
    await file.close();
  }
}
