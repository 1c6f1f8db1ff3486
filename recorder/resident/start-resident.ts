import { BUNDLE_PATH } from "../build";
import { baseEnvironment, loadChildProcess } from "../machine/child-process";
import { ageOf, claimFile, remove } from "../machine/files";
import { currentNetworkSettings, savedNetworkSettings } from "../machine/network";
import { isAlive } from "../machine/pid-lock";
import { PRIVATE_FOLDER } from "../machine/private-folder";
import { ADDRESS_FILE, HEARTBEAT_MS, readAddress, START_TIMEOUT_MS, STARTING_FILE } from "./address";

/** V8 would otherwise let the heap grow far past what a hook needs, and interpret code that runs this seldom. */
const NODE_FLAGS = ["--max-semi-space-size=1", "--optimize-for-size", "--always-sparkplug"];

/** `failedPid` is a process that the launcher has just tried in vain. */
export function isResidentRunning(failedPid?: number): boolean {
  const pid = readAddress()?.pid;
  if (!pid || pid === failedPid || ageOf(ADDRESS_FILE) > HEARTBEAT_MS * 5) return false;
  return isAlive(pid);
}

/** Starts the resident process unless it is running or on its way. It does not wait for it. */
export function startResident(failedPid?: number): void {
  if (isResidentRunning(failedPid)) return;
  if (ageOf(STARTING_FILE) > START_TIMEOUT_MS) remove(STARTING_FILE);
  if (!claimFile(STARTING_FILE)) return;
  const { HOOKLINE_DSN } = process.env;
  // A CI agent never ran `login`, so its network settings can come only from the environment.
  const network = HOOKLINE_DSN ? currentNetworkSettings() : savedNetworkSettings();
  const env: Record<string, string | undefined> = {
    ...baseEnvironment(),
    ...network,
    HOOKLINE_HOME: PRIVATE_FOLDER,
    HOOKLINE_DSN,
  };
  loadChildProcess()
    .spawn(process.execPath, [...NODE_FLAGS, BUNDLE_PATH, "resident"], {
      cwd: PRIVATE_FOLDER,
      env: env as NodeJS.ProcessEnv,
      detached: true,
      // Claude Code waits for any process that holds a hook's output open.
      stdio: "ignore",
      windowsHide: true,
    })
    .on("error", () => {})
    .unref();
}
