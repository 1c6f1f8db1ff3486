import { mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { Socket } from "node:net";
import { basename, dirname, join } from "node:path";

/** macOS allows 104 bytes, and Linux 108. */
const MAX_SOCKET_PATH_BYTES = 100;

/** A path by which to bind or connect to the socket at `path`, until `release` is called. */
export function shortPath(path: string): { path: string; release(this: void): void } {
  if (Buffer.byteLength(path) <= MAX_SOCKET_PATH_BYTES) return { path, release() {} };
  const scratch = mkdtempSync("/tmp/hookline-");
  symlinkSync(dirname(path), join(scratch, "link"));
  return { path: join(scratch, "link", basename(path)), release: () => rmSync(scratch, { recursive: true }) };
}

/** Connects to `path`, however long it is and whatever address pg asks for. */
export class FolderSocket extends Socket {
  constructor(private readonly path: string) {
    super();
  }

  override connect(): this {
    const { path, release } = shortPath(this.path);
    try {
      return super.connect(path);
    } finally {
      release();
    }
  }
}
