import { setImmediate } from "node:timers/promises";
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { findExcess, JSON_LIMITS } from "@/core/json-limits";
import { storableJson } from "../database";
import { errorCode, Refusal } from "../errors";

const tooLarge = (maxBytes: number) =>
  new Refusal(413, `The request's body is over ${maxBytes / 1024} KB. Send less at a time.`);

/** Stops as soon as the body is past `maxBytes`. */
export async function readBody(request: Request, maxBytes: number): Promise<Buffer<ArrayBuffer>> {
  if (Number(request.headers.get("content-length")) > maxBytes) throw tooLarge(maxBytes);
  const chunks: Uint8Array[] = [];
  let size = 0;
  const reader = request.body?.getReader();
  for (let read = await reader?.read(); read?.value; read = await reader?.read()) {
    size += read.value.length;
    if (size > maxBytes) throw tooLarge(maxBytes);
    chunks.push(read.value);
  }
  return Buffer.concat(chunks);
}

/** Reads a JSON body, gzipped or not, of at most `maxBytes` either way. */
export async function readJson(request: Request, maxBytes: number): Promise<unknown> {
  let bytes = await readBody(request, maxBytes);
  if (request.headers.get("content-encoding") === "gzip") {
    // Each chunk is a round trip to another thread, and events compress to about a tenth.
    const options = { maxOutputLength: maxBytes, chunkSize: Math.min(maxBytes, 1024 + bytes.length * 16) };
    bytes = await promisify(gunzip)(bytes, options).catch((error: unknown) => {
      throw errorCode(error) === "ERR_BUFFER_TOO_LARGE"
        ? tooLarge(maxBytes)
        : new Refusal(400, "The request's body is not valid gzip.");
    });
  }
  checkShape(bytes);
  // Each step takes milliseconds for a full batch, in which the database may be waiting for its next statement.
  await setImmediate();
  const text = storableJson(new TextDecoder().decode(bytes));
  await setImmediate();
  try {
    return JSON.parse(text);
  } catch {
    throw new Refusal(400, "The request's body is not valid JSON.");
  }
}

/** Refuses, before any of it is built, a value that is nested too deeply or has too many parts. */
function checkShape(json: Buffer): void {
  const excess = findExcess(json);
  if (excess === "levels")
    throw new Refusal(
      400,
      `The request's body is nested over ${JSON_LIMITS.levels} levels deep. Flatten it.`,
    );
  if (excess === "values")
    throw new Refusal(413, `The request's body has over ${JSON_LIMITS.values} values. Send less at a time.`);
}
