import type { ChildProcess } from "node:child_process";
import { loadChildProcess } from "../machine/child-process";

const IS_MAC = process.platform === "darwin";

export const NOTIFIER = IS_MAC ? "osascript" : "notify-send";

const APPLESCRIPT = [
  "on run argv",
  "display notification (item 2 of argv) with title (item 1 of argv)",
  "end run",
];

/** The texts are arguments, never part of a script. It runs in the caller's environment, which names the desktop. */
export function startNotifier(title: string, body: string): ChildProcess {
  const args = IS_MAC
    ? [...APPLESCRIPT.flatMap((line) => ["-e", line]), title, body]
    : ["--app-name=Hookline", "--", title, escapeBody(body)];
  // Claude Code waits for any process that holds a hook's output open.
  return loadChildProcess().spawn(NOTIFIER, args, { stdio: "ignore", detached: true });
}

/** notify-send reads backslashes in a body as escapes, and the desktop reads the result as markup. */
function escapeBody(text: string): string {
  return text
    .replaceAll("\\", "\\\\")
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;");
}
