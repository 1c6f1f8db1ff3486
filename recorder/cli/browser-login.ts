import { spawn } from "node:child_process";
import { hostname } from "node:os";
import { setTimeout as delay } from "node:timers/promises";
import { Api, hasStatus } from "../sender/api";
import { hasTerminal, print } from "./terminal";

const OPENERS: Partial<Record<NodeJS.Platform, string>> = { darwin: "open", win32: "explorer.exe" };

/** Waits for the person to approve this machine on the server's page, and gives its token. */
export async function approveInBrowser(origin: string): Promise<string> {
  const api = new Api({ origin });
  const { secret, code, url, pollSeconds, expiresInSeconds } = await api.startLogin(hostname());
  print("To connect this machine, open:", `  ${url}`, `and check that it shows the code ${code}.`);
  if (hasTerminal()) {
    const opener = OPENERS[process.platform] ?? "xdg-open";
    spawn(opener, [url], { stdio: "ignore", detached: true })
      .on("error", () => {})
      .unref();
  }

  const expiresAt = Date.now() + expiresInSeconds * 1000;
  while (Date.now() < expiresAt) {
    await delay(Math.max(pollSeconds * 1000, 100));
    // A server that restarts or a network that drops need not cost the person their approval.
    const poll = await api.pollLogin(secret).catch((error) => {
      if (hasStatus(error, 400, 401, 403, 404)) throw error;
    });
    if (poll?.status === "approved") return poll.token;
    if (poll?.status === "denied") throw new Error("The request was denied in the browser.");
    if (poll?.status === "expired") break;
  }
  throw new Error("The request expired before it was approved. Run the command again.");
}
