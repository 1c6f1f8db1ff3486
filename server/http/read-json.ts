import { promisify } from "node:util";
import { gunzip } from "node:zlib";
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
    bytes = await promisify(gunzip)(bytes, { maxOutputLength: maxBytes }).catch((error: unknown) => {
      throw errorCode(error) === "ERR_BUFFER_TOO_LARGE"
        ? tooLarge(maxBytes)
        : new Refusal(400, "The request's body is not valid gzip.");
    });
  }
  try {
    return JSON.parse(storableJson(new TextDecoder().decode(bytes)));
  } catch {
    throw new Refusal(400, "The request's body is not valid JSON.");
  }
}
