import { once } from "node:events";
import { access, constants, mkdir, rm } from "node:fs/promises";
import { createServer, type Server } from "node:net";
import { dirname, join } from "node:path";
import lockfile from "proper-lockfile";
import { FolderSocket, shortPath } from "./folder-socket";

export interface FolderLock {
  /** Other processes that want the folder's database connect to this. */
  server: Server;
  release(): void;
}

export const socketIn = (folder: string, name: "lock" | "database") => join(folder, "sockets", name);

/**
 * Holds `folder` by listening on a socket in it, or gives undefined if another process does. The kernel closes that
 * socket however the process ends, so a crash leaves nothing to wait out, and no process id can be mistaken for ours.
 */
export async function lockFolder(folder: string): Promise<FolderLock | undefined> {
  const socketPath = socketIn(folder, "lock");
  if (await isListening(socketPath)) return undefined;
  // Taking the turn would retry any failure for a minute.
  await access(folder, constants.W_OK);
  // Two starts after a crash must not both replace the dead socket.
  const endTurn = await lockfile.lock(join(folder, "starting"), { realpath: false, retries: 6 });
  try {
    if (await isListening(socketPath)) return undefined;
    const sockets = dirname(socketPath);
    await rm(sockets, { recursive: true, force: true });
    // PGlite checks no password. This mode is what keeps other users out.
    await mkdir(sockets, { mode: 0o700 });
    const { path, release } = shortPath(socketPath);
    const server = createServer().listen(path);
    release();
    await once(server, "listening");
    server.on("connection", (socket) => {
      socket.on("error", () => {});
      // Nobody lends the database yet.
      if (server.listenerCount("connection") === 1) socket.destroy();
    });
    return { server, release: () => void server.close() };
  } finally {
    await endTurn();
  }
}

async function isListening(socketPath: string): Promise<boolean> {
  const socket = new FolderSocket(socketPath).connect();
  try {
    await once(socket, "connect");
    return true;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}
