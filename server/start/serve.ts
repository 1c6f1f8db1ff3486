import { once } from "node:events";
import { isIPv6 } from "node:net";
import { Prisma } from "../database/generated/client";
import { openDatabase } from "../database/open";
import { StartError } from "../errors";
import { startMaintenance } from "../jobs/maintenance";
import { setRuntime } from "../runtime";
import { readConfig, USAGE } from "./config";
import { createDataFolder, loadSecret } from "./data-folder";
import { prepareFirstAdmin } from "./first-admin";
import { listen } from "./listen";
import { loadApp } from "./load-app";

/** `hookline serve`. Resolves with the exit code once the server has stopped. */
export async function serve(args: string[]): Promise<number> {
  if (args.includes("--help") || args.includes("-h")) {
    console.log(USAGE);
    return 0;
  }
  try {
    await serveUntilSignal(readConfig(args, process.env));
    return 0;
  } catch (error) {
    console.error(error instanceof StartError ? error.message : error);
    return 1;
  }
}

async function serveUntilSignal(config: ReturnType<typeof readConfig>): Promise<void> {
  const { dataFolder, databaseUrl, publicUrl } = config;
  const listener = await listen(config.host, config.port);
  const origin = publicUrl ?? `http://${hostForLinks(config.host)}:${listener.port}`;
  if (!databaseUrl || !config.secret) await createDataFolder(dataFolder);
  // Listeners stay on, because npm passes on a signal that the terminal has already sent.
  const signals = new EventTarget();
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"])
    process.on(signal, () => signals.dispatchEvent(new Event("stop")));
  const stopped = once(signals, "stop");

  const [database, app] = await Promise.all([
    openDatabase(databaseUrl, dataFolder),
    loadApp(origin, listener.port),
  ]);
  try {
    setRuntime({
      database: database.client,
      fragments: Prisma,
      secret: config.secret ?? (await loadSecret(dataFolder)),
      publicUrl,
    });
    const setupPath = await prepareFirstAdmin(config.admin);
    const stopMaintenance = startMaintenance(!databaseUrl);
    listener.serve(app);
    console.log(`Hookline is ready at ${origin} (${databaseUrl ? "on Postgres" : `data in ${dataFolder}`})`);
    if (setupPath) console.log(`\nOpen this one-time link to create the admin:\n\n  ${origin}${setupPath}\n`);
    await stopped;
    await listener.close();
    await stopMaintenance();
  } finally {
    await database.close();
  }
}

function hostForLinks(host: string): string {
  if (["127.0.0.1", "0.0.0.0", "::"].includes(host)) return "localhost";
  return isIPv6(host) ? `[${host}]` : host;
}
