import { brotliCompressSync, brotliDecompressSync, constants } from "node:zlib";

const PACKED = /(?<=unpack\(")[^"]{1000,}/;

export const engineOf = (bundle: string) =>
  brotliDecompressSync(Buffer.from(PACKED.exec(bundle)![0], "base64")).toString();

/** The recorder as another release might be, with a word of its engine changed. */
export function withEngineWord(bundle: string, word: string, replacement: string) {
  const quickly = { params: { [constants.BROTLI_PARAM_QUALITY]: 1 } };
  const packed = brotliCompressSync(engineOf(bundle).replaceAll(word, replacement), quickly);
  return bundle.replace(PACKED, packed.toString("base64"));
}
