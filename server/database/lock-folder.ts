import { once } from "node:events";
import { mkdtemp, rm, symlink } from "node:fs/promises";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import lockfile from "proper-lockfile";
import { StartError } from "../errors";

/**
 * Holds `folder` by listening on a socket in it. The kernel closes that socket however the process ends,
 * so a crash leaves nothing to wait out, and no process id can be mistaken for ours.
 */
export async function lockFolder(folder: string): Promise<() => Promise<void>> {
  // A socket's path is limited to about 100 bytes, so reach the folder through a short link.
  const scratch = await mkdtemp("/tmp/hookline-");
  await symlink(folder, join(scratch, "data"));
  const socketPath = join(scratch, "data", "lock.sock");
  // Two starts after a crash must not both replace the dead socket.
  const endTurn = await lockfile.lock(join(folder, "starting"), { realpath: false, retries: 6 });
  try {
    if (await isListening(socketPath)) {
      throw new StartError(
        `The data folder ${folder} is in use by another Hookline: stop that one, or choose another folder with --data.`,
      );
    }
    await rm(socketPath, { force: true });
    const server = createServer((socket) => socket.destroy()).listen(socketPath);
    await once(server, "listening");
    return async () => {
      await rm(join(folder, "lock.sock"), { force: true });
      server.close();
    };
  } finally {
    await endTurn();
    await rm(scratch, { recursive: true });
  }
}

async function isListening(socketPath: string): Promise<boolean> {
  const socket = connect(socketPath);
  try {
    await once(socket, "connect");
    return true;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}
