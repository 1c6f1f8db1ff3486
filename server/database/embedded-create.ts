import { createReadStream, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import { extract } from "tar-stream";

/** What initdb made during the build. */
const EMPTY_DATABASE = new URL("./empty-database.tar.gz", import.meta.url);

/** Made aside and then moved in, so that a first start cut short leaves no half database. */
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
  renameSync(draft, folder);
}
