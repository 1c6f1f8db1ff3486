import { connect } from "node:net";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { ageOf, listFolder, remove } from "../machine/files";
import { type Address, readAddress, RESIDENT_FOLDER, START_TIMEOUT_MS } from "./address";

const STOP_TIMEOUT_MS = 2000;

/** Ends the resident process of every bundle, and says how many there were. */
export async function stopResidents(): Promise<number> {
  const listPaths = () => listFolder(RESIDENT_FOLDER).map((name) => join(RESIDENT_FOLDER, name));
  while (listPaths().some((path) => path.endsWith(".starting") && ageOf(path) < START_TIMEOUT_MS))
    await delay(20);

  let stopped = 0;
  for (const path of listPaths()) {
    const address = readAddress(path);
    if (address && (await askToStop(address))) stopped++;
    // One that is too busy to be asked also ends once it finds its address gone.
    remove(path);
  }
  return stopped;
}

/** It is asked, not signalled: by now its pid may belong to another process. */
function askToStop({ port, key, proof }: Address): Promise<boolean> {
  return new Promise((resolve) => {
    let isOurs = false;
    const socket = connect({ host: "127.0.0.1", port, timeout: STOP_TIMEOUT_MS });
    socket
      .on("timeout", () => socket.destroy())
      .on("error", () => {})
      .on("close", () => resolve(isOurs))
      .once("data", (reply) => {
        isOurs = reply.toString() === `${proof}\n`;
        if (isOurs) socket.resume().write("HOOKLINE_STOP=1\0\0\0");
        else socket.destroy();
      })
      .write(`${key}\n`);
  });
}
