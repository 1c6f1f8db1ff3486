import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { storableJson } from "../database";
import { errorCode, Refusal } from "../errors";

const MAX_DEPTH = 64;
/** Three bytes, `{},`, parse to some sixty, so size alone does not bound memory. A full batch is well within this. */
const MAX_VALUES = 1_000_000;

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
  try {
    return JSON.parse(storableJson(new TextDecoder().decode(bytes)));
  } catch {
    throw new Refusal(400, "The request's body is not valid JSON.");
  }
}

const [QUOTE, BACKSLASH, COMMA, OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\,[]{}');

/** Refuses, before any of it is built, a value that is nested too deeply or has too many parts. */
function checkShape(json: Buffer): void {
  let depth = 0;
  let values = 0;
  for (let at = 0; at < json.length; at++) {
    const byte = json[at];
    if (byte === QUOTE) {
      for (at++; at < json.length && json[at] !== QUOTE; at++) if (json[at] === BACKSLASH) at++;
    } else if (byte === COMMA) {
      values++;
    } else if (byte === CLOSE_ARRAY || byte === CLOSE_OBJECT) {
      depth--;
    } else if (byte === OPEN_ARRAY || byte === OPEN_OBJECT) {
      values++;
      if (++depth > MAX_DEPTH)
        throw new Refusal(400, `The request's body is nested over ${MAX_DEPTH} levels deep. Flatten it.`);
    }
  }
  if (values > MAX_VALUES)
    throw new Refusal(413, `The request's body has over ${MAX_VALUES} values. Send less at a time.`);
}
