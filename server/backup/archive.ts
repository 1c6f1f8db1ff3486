/** A backup is a gzipped tar: `manifest.json`, then each table's chunks. gzip's checksum covers all of it. */
import { createReadStream } from "node:fs";
import type { Writable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { promisify } from "node:util";
import { createGunzip, createGzip } from "node:zlib";
import { extract, pack } from "tar-stream";
import * as v from "valibot";
import { refuseNewer } from "../database/migrate";
import { errorCode, StartError } from "../errors";
import { type Chunk, contentsSchema } from "./catalog";

const FORMAT = 1;
const MANIFEST = "manifest.json";
const MAX_ENTRY_BYTES = 256 * 1024 * 1024;
/** Enough that the database works on one chunk while zlib's thread works on another. */
const BUFFERS = { chunkSize: 256 * 1024, highWaterMark: 8 * 1024 * 1024 };

const manifestSchema = v.object({
  createdAt: v.pipe(v.string(), v.isoTimestamp()),
  migrations: v.pipe(v.array(v.string()), v.nonEmpty()),
  ...contentsSchema.entries,
});

export type Manifest = v.InferOutput<typeof manifestSchema>;

export async function writeArchive(
  manifest: Manifest,
  chunks: AsyncIterable<Chunk>,
  file: Writable,
): Promise<void> {
  const archive = pack();
  const add = promisify((name: string, content: Buffer, done: (error?: Error | null) => void) => {
    archive.entry({ name, mode: 0o600 }, content, done).on("error", () => {});
  });
  async function fill() {
    await add(MANIFEST, Buffer.from(JSON.stringify({ hooklineBackup: FORMAT, ...manifest })));
    let index = 0;
    for await (const { table, rows } of chunks) await add(`${table.name}/${index++}.copy`, rows);
    archive.finalize();
  }
  const filled = fill().catch((error: Error) => archive.destroy(error));
  await pipeline(archive, createGzip({ level: 3, ...BUFFERS }), file).finally(() => filled);
}

/** `chunks` ends without an error only if the whole file is sound. */
export async function readArchive(
  file: string,
): Promise<{ manifest: Manifest; chunks: AsyncIterable<Chunk> }> {
  const entries = readEntries(file);
  const { value: first } = await entries.next();
  const json: unknown = first?.name === MANIFEST ? parseJson(first.content) : undefined;
  if (!v.is(v.object({ hooklineBackup: v.number() }), json)) throw damaged(file, "it has no manifest");
  if (json.hooklineBackup > FORMAT)
    throw new StartError(
      `A newer release of Hookline wrote ${file}, so nothing was changed: upgrade Hookline to use it.`,
    );
  const parsed = v.safeParse(manifestSchema, json);
  if (!parsed.success) throw damaged(file, "its manifest is wrong");
  const manifest = parsed.output;

  async function* chunks(): AsyncGenerator<Chunk> {
    for (const table of manifest.tables) {
      for (let left = table.chunks; left > 0; left--) {
        const { value: entry } = await entries.next();
        if (!entry?.name.startsWith(`${table.name}/`))
          throw damaged(file, `rows of ${table.name} are missing`);
        yield { table, rows: entry.content };
      }
    }
    if (!(await entries.next()).done) throw damaged(file, "it holds more than its manifest lists");
  }
  return { manifest, chunks: chunks() };
}

/** Reads the file to its end, and refuses one that this release cannot restore. */
export async function verifyArchive(file: string): Promise<void> {
  const { manifest, chunks } = await readArchive(file);
  for await (const _ of chunks);
  refuseNewer(manifest.migrations, file);
}

async function* readEntries(file: string): AsyncGenerator<{ name: string; content: Buffer }, undefined> {
  const archive = extract();
  const read = pipeline(
    createReadStream(file, { highWaterMark: BUFFERS.chunkSize }),
    createGunzip(BUFFERS),
    archive,
  );
  read.catch(() => {});
  try {
    for await (const entry of archive) {
      const { name, size } = entry.header;
      if (size > MAX_ENTRY_BYTES) throw new Error("a part of it is too large");
      yield { name, content: await buffer(entry) };
    }
    await read;
  } catch (error) {
    archive.destroy(error as Error);
    // The first failure in the pipeline is the one that says why.
    const cause = await read.then(
      () => error as Error,
      (first: Error) => first,
    );
    if ("syscall" in cause)
      throw new StartError(`Cannot read ${file} (${errorCode(cause)}): check its path and permissions.`);
    throw damaged(file, cause.message);
  }
}

function parseJson(content: Buffer): unknown {
  try {
    return JSON.parse(content.toString());
  } catch {
    return undefined;
  }
}

function damaged(file: string, reason: string): StartError {
  return new StartError(
    `${file} is cut off, damaged or not a Hookline backup (${reason}), so nothing was changed: use another copy.`,
  );
}
