import { BUILD } from "../build";
import { attempt } from "../errors";
import { readText } from "../machine/files";
import { privatePath } from "../machine/private-folder";

export const RESIDENT_FOLDER = privatePath("resident");
export const ADDRESS_FILE = privatePath("resident", BUILD);
/** Exists from the moment that a hook starts a resident process until that process has written its address. */
export const STARTING_FILE = `${ADDRESS_FILE}.starting`;

/** The resident process touches its address file this often, so a file that is much older is a dead one's. */
export const HEARTBEAT_MS = 2000;
export const START_TIMEOUT_MS = 5000;

/** One line in a file that only its owner can read. `launcher.sh` reads it too. */
export interface Address {
  pid: number;
  port: number;
  /** A caller sends this first, to show that it is the owner's. */
  key: string;
  /** The answer to the key, which a process that only took over the port cannot know. */
  proof: string;
}

export function formatAddress({ pid, port, key, proof }: Address): string {
  return `${pid} ${port} ${key} ${proof}\n`;
}

export function readAddress(path = ADDRESS_FILE): Address | undefined {
  const [pid, port, key, proof] = attempt(() => readText(path)?.trim().split(" ")) ?? [];
  return key && proof ? { pid: Number(pid), port: Number(port), key, proof } : undefined;
}
