/** Runs PGlite, which blocks its thread, and serves it on one private socket. */
import { closeSync, existsSync, fsyncSync, openSync } from "node:fs";
import { once } from "node:events";
import { parentPort, workerData } from "node:worker_threads";
import { PGlite } from "@electric-sql/pglite";
import { PGLiteSocketServer } from "@electric-sql/pglite-socket";
import type { EmbeddedPaths } from "./embedded";
import { createDatabase } from "./embedded-create";
import { shortPath } from "./folder-socket";

interface NodeFileSystem {
  realPath(node: unknown): string;
  stream_ops: { fsync?(stream: { nfd?: number; node: unknown }): number };
}

/** PGlite starts Postgres with `-F` (no fsync), on a file system that has no fsync either. */
async function openDurably(folder: string): Promise<PGlite> {
  const startParams = [
    ...PGlite.defaultStartParams.filter((param) => param !== "-F"),
    "-c",
    "wal_sync_method=fsync",
  ];
  const database = await PGlite.create(folder, { startParams });
  const files = (database.Module as unknown as { NODEFS: NodeFileSystem }).NODEFS;
  files.stream_ops.fsync = ({ nfd, node }) => {
    // A folder's stream has no descriptor of its own.
    const descriptor = nfd ?? openSync(files.realPath(node), "r");
    try {
      fsyncSync(descriptor);
    } finally {
      if (nfd === undefined) closeSync(descriptor);
    }
    return 0;
  };
  return database;
}

if (!parentPort) throw new Error("This file runs as a worker.");
const { folder, socketPath }: EmbeddedPaths = workerData;
if (!existsSync(folder)) await createDatabase(folder);
const database = await openDurably(folder);
const { path, release } = shortPath(socketPath);
// The server's connection and a console command's, and room for each to reconnect before the old one is gone.
const server = new PGLiteSocketServer({ db: database, path, maxConnections: 4 });
await server.start().finally(release);
parentPort.postMessage("ready");
await once(parentPort, "message");
await server.stop();
await database.close();
parentPort.postMessage("closed");
