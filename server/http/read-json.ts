import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { storableJson } from "../database";
import { errorCode, Refusal } from "../errors";

/** Reads a JSON body, gzipped or not, and stops as soon as it is past `maxBytes`. */
export async function readJson(request: Request, maxBytes: number): Promise<unknown> {
  const tooLarge = () =>
    new Refusal(413, `The request's body is over ${maxBytes / 1024} KB. Send less at a time.`);
  if (Number(request.headers.get("content-length")) > maxBytes) throw tooLarge();
  const chunks: Uint8Array[] = [];
  let size = 0;
  const reader = request.body?.getReader();
  for (let read = await reader?.read(); read?.value; read = await reader?.read()) {
    size += read.value.length;
    if (size > maxBytes) throw tooLarge();
    chunks.push(read.value);
  }
  let bytes = Buffer.concat(chunks);
  if (request.headers.get("content-encoding") === "gzip") {
    bytes = await promisify(gunzip)(bytes, { maxOutputLength: maxBytes }).catch((error: unknown) => {
      throw errorCode(error) === "ERR_BUFFER_TOO_LARGE"
        ? tooLarge()
        : new Refusal(400, "The request's body is not valid gzip.");
    });
  }
  try {
    return JSON.parse(storableJson(new TextDecoder().decode(bytes)));
  } catch {
    throw new Refusal(400, "The request's body is not valid JSON.");
  }
}
