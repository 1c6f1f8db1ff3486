import { createReadStream, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { open } from "node:fs/promises";
import { dirname, join } from "node:path";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import { extract } from "tar-stream";

/** What initdb made during the build. */
const EMPTY_DATABASE = new URL("./empty-database.tar.gz", import.meta.url);

/** A disk commits syncs that wait together in one go. */
const SYNCS_AT_ONCE = 16;

/** Made aside, synced and then moved in, so that a first start cut short, even by a power cut, leaves no half database. */
export async function createDatabase(folder: string): Promise<void> {
  const draft = `${folder}.new`;
  rmSync(draft, { recursive: true, force: true });
  const entries = extract();
  async function unpack() {
    for await (const entry of entries) {
      const [path, isFolder] = [join(draft, entry.header.name), entry.header.type === "directory"];
      const content = await buffer(entry);
      mkdirSync(isFolder ? path : dirname(path), { recursive: true, mode: 0o700 });
      if (!isFolder) writeFileSync(path, content, { mode: 0o600 });
    }
  }
  await Promise.all([pipeline(createReadStream(EMPTY_DATABASE), createGunzip(), entries), unpack()]);
  const names = readdirSync(draft, { recursive: true, encoding: "utf8" });
  await syncToDisk([draft, ...names.map((name) => join(draft, name))]);
  renameSync(draft, folder);
  await syncToDisk([dirname(folder)]);
}

async function syncToDisk(paths: string[]): Promise<void> {
  const left = paths.values();
  async function syncSome() {
    for (const path of left) {
      const file = await open(path);
      await file.sync().finally(() => file.close());
    }
  }
  await Promise.all(Array.from({ length: SYNCS_AT_ONCE }, syncSome));
}
