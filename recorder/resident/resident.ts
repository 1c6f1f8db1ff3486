import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { renameSync, utimesSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { attempt } from "../errors";
import { fetchRequestedBriefings } from "../gates/briefing";
import { handleHook } from "../hook/handle-hook";
import { readHookInput } from "../hook/read-hook";

import { ageOf, listFolder, remove, statOf, writePrivate } from "../machine/files";
import { privatePath } from "../machine/private-folder";
import { BackgroundSender } from "../sender/background-sender";
import { REPORT_EVERY_MS } from "../sender/reporter";
import { prepareCounts } from "../spool/counts";
import { collectUsage } from "../usage/collect-usage";
import { ADDRESS_FILE, formatAddress, HEARTBEAT_MS, readAddress, STARTING_FILE } from "./address";
import { type Request, serveConnection } from "./connection";
import { noteHook } from "./note-hook";

const TICK_MS = 250;
const LEFTOVER_MAX_AGE_MS = 7 * 24 * 3_600_000;
/** It stays longer while events wait for a server that is down. */
const IDLE_EXIT_MS = { empty: 15 * 60_000, waiting: 24 * 3_600_000 } as const;

/** Answers hooks for this bundle's launchers, reads usage and sends the spool, until it is idle, stopped or replaced. */
export async function runResident(): Promise<void> {
  const secrets = { key: randomBytes(16).toString("hex"), proof: randomBytes(16).toString("hex") };
  const sender = new BackgroundSender();
  sender.lend(process.env.HOOKLINE_DSN);
  let activeAt = performance.now();
  let hadWork = false;
  let collecting: Promise<void> | undefined;

  const isCurrent = () => readAddress()?.key === secrets.key;
  const exit = () => {
    if (isCurrent()) remove(ADDRESS_FILE);
    process.exit(0);
  };

  const handle = ({ env, payload }: Request, connectedAt: number) => {
    if (env.HOOKLINE_STOP) return exit();
    activeAt = performance.now();
    sender.lend(env.HOOKLINE_DSN);
    const hook = readHookInput(payload, env);
    if (hook?.needsOwnProcess || hook?.due) return undefined;
    const answer = hook ? handleHook(hook) : "";
    // Once the answer is on its way, so that the call does not wait for this.
    setImmediate(noteHook, payload, hook, performance.now() - connectedAt);
    return answer;
  };

  const server = createServer({ noDelay: true }, (socket) => serveConnection(socket, secrets, handle));
  await once(server.listen(0, "127.0.0.1"), "listening");
  // The folder was deleted, or `stop` gave up waiting, since this process was started.
  if (!statOf(STARTING_FILE)) return exit();
  const { port } = server.address() as AddressInfo;
  // One rename both publishes the address and ends the start, so that being killed leaves no start pending.
  writePrivate(STARTING_FILE, formatAddress({ pid: process.pid, port, ...secrets }));
  renameSync(STARTING_FILE, ADDRESS_FILE);
  process.on("SIGTERM", exit).on("SIGINT", exit);

  setInterval(() => {
    if (!isCurrent()) return exit();
    collecting ??= collectUsage().finally(() => (collecting = undefined));
    attempt(fetchRequestedBriefings);
    const hasWork = attempt(() => sender.tick()) ?? false;
    // With HOOKLINE_RESIDENT=0, new events are the only sign that anyone is at work.
    if (hasWork && !hadWork) activeAt = performance.now();
    hadWork = hasWork;
    if (performance.now() - activeAt > IDLE_EXIT_MS[hasWork ? "waiting" : "empty"]) exit();
  }, TICK_MS);
  setInterval(() => attempt(() => utimesSync(ADDRESS_FILE, new Date(), new Date())), HEARTBEAT_MS);
  setInterval(() => sender.reportChanges(), REPORT_EVERY_MS);
  attempt(sweep);
  attempt(prepareCounts);
}

/** Sessions that were killed and builds that were replaced never clean up after themselves. */
function sweep(): void {
  for (const folder of ["sessions", "cache", "resident", "offsets", "gates"]) {
    const paths = listFolder(privatePath(folder)).map((name) => privatePath(folder, name));
    for (const path of paths) if (ageOf(path) > LEFTOVER_MAX_AGE_MS) remove(path);
  }
}
