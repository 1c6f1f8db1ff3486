import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { isIPv6 } from "node:net";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { reportFailure } from "../console/report-failure";
import { Prisma } from "../database/generated/client";
import { openDatabase } from "../database/open";
import { openReadReplica } from "../database/read-replica";
import { ALWAYS_UP, watchPostgres } from "../database/watch";
import type { TeamSize } from "../demo/sample-team";
import { guardRequests } from "../http/guard-requests";
import { startMaintenance, tendEmbedded } from "../jobs/maintenance";
import { log } from "../observability/log";
import { startLog } from "../observability/start-log";
import { setRuntime } from "../runtime";
import { type Config, readConfig, USAGE } from "./config";
import { createDataFolder, loadSecret } from "./data-folder";
import { prepareFirstAdmin } from "./first-admin";
import { frontDoor } from "./front-door";
import { listen } from "./listen";
import { type App, loadApp } from "./load-app";
import { DEMO_PREFIX, removeLeftovers } from "./remove-leftovers";

/** Within the 30 s that Kubernetes and the compose file allow before they kill the process. */
const MAX_STOP_MS = 25_000;

/** `hookline serve`. Resolves with the exit code once the server has stopped. */
export async function serve(args: string[]): Promise<number> {
  if (args.includes("--help") || args.includes("-h")) {
    console.log(USAGE);
    return 0;
  }
  try {
    const config = readConfig(args, process.env);
    startLog(config.logLevel);
    await (config.isDemo ? serveDemo(config) : serveUntilSignal(config));
    return 0;
  } catch (error) {
    return reportFailure(error);
  }
}

/** A demo has a database of its own, whatever is configured, and leaves nothing behind. */
async function serveDemo(config: Config): Promise<void> {
  const dataFolder = await mkdtemp(join(tmpdir(), DEMO_PREFIX));
  try {
    await serveUntilSignal(
      {
        ...config,
        dataFolder,
        databaseUrl: undefined,
        databaseReadUrl: undefined,
        secret: undefined,
        providers: [],
      },
      { people: 8, repos: 3, sessionsADay: 1.2 },
    );
  } finally {
    await rm(dataFolder, { recursive: true });
  }
}

async function serveUntilSignal(config: Config, sample?: TeamSize): Promise<void> {
  const { dataFolder, databaseUrl, publicUrl, providers, isDemo } = config;
  const listener = await listen(config.host, config.port);
  const origin = publicUrl ?? `http://${hostForLinks(config.host)}:${listener.port}`;
  if (!databaseUrl || !config.secret) await createDataFolder(dataFolder);
  // Listeners stay on, because npm passes on a signal that the terminal has already sent.
  const stopping = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => stopping.abort());
  const stopped = once(stopping.signal, "abort");

  // With so few cores, each of the app's many small collections would take the database's too.
  if (availableParallelism() <= 2) setFlagsFromString("--no-parallel-scavenge");
  const opening = openDatabase(config);
  // Loading the app blocks this thread, on a busy machine for longer than a connection to Postgres may take.
  if (databaseUrl) await opening;
  const [database, app] = await Promise.all([opening, loadApp(origin, listener.port)]);
  const secret = config.secret ?? (await loadSecret(dataFolder));
  const watch = databaseUrl ? await watchPostgres(databaseUrl, secret) : ALWAYS_UP;
  const readReplica = config.databaseReadUrl
    ? openReadReplica(config.databaseReadUrl, database.pool)
    : undefined;
  try {
    if (!databaseUrl) await removeLeftovers(dataFolder);
    setRuntime({
      database: database.client,
      pool: database.pool,
      readReplica,
      fragments: Prisma,
      secret,
      publicUrl,
      providers,
      isDemo,
      watch,
    });
    const setupPath = await prepareFirstAdmin(config.admin);
    const stopMaintenance = await startMaintenance(!databaseUrl);
    if (sample) await fillPrivately(app, sample, !databaseUrl, stopping.signal);
    if (stopping.signal.aborted) return await stopMaintenance();
    const door = frontDoor({ app, pool: database.pool, watch, metricsToken: config.metricsToken });
    listener.serve(guardRequests(door, config));
    log().info({ port: listener.port, database: databaseUrl ? "postgres" : "embedded" }, "Started");
    const place = isDemo
      ? "a demo: all data is made up, and is deleted when it stops"
      : databaseUrl
        ? "on Postgres"
        : `data in ${dataFolder}`;
    const setup = setupPath
      ? `\n\nOpen this one-time link to create the admin:\n\n  ${origin}${setupPath}\n`
      : "";
    console.log(`Hookline is ready at ${origin} (${place})${setup}`);
    await stopped;
    log().info("Stopping");
    setTimeout(giveUpStopping, MAX_STOP_MS).unref();
    await Promise.all([listener.close(), stopMaintenance()]);
  } finally {
    await Promise.all([watch.stop(), readReplica?.close(), database.close()]);
  }
}

function giveUpStopping(): void {
  log().error("The database did not close in time. All that was acknowledged is stored");
  process.exit(1);
}

/** Through a port of its own, so that the public one says "starting" until the data is whole. */
async function fillPrivately(
  app: App,
  size: TeamSize,
  isEmbedded: boolean,
  signal: AbortSignal,
): Promise<void> {
  console.log("Making up a team's last 90 days…");
  const { fillDemo } = await import("../demo/fill-demo");
  const listener = await listen("127.0.0.1", 0);
  listener.serve((request, response) => void app.handle(request, response));
  await fillDemo(`http://127.0.0.1:${listener.port}`, size, signal).finally(() => listener.close());
  if (isEmbedded) await tendEmbedded();
}

function hostForLinks(host: string): string {
  if (["127.0.0.1", "0.0.0.0", "::"].includes(host)) return "localhost";
  return isIPv6(host) ? `[${host}]` : host;
}
