// @ts-check
import { once } from "node:events";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import pg from "pg";
import { startPostgres } from "../../scripts/postgres.mjs";

/** What the usual advice gives a small server. Durability is left at its defaults. */
export const POSTGRES_SETTINGS = [
  "shared_buffers=2GB",
  "max_wal_size=4GB",
  "work_mem=32MB",
  "random_page_cost=1.1",
];

/** @typedef {Awaited<ReturnType<typeof openStore>>} Store */

/** @param {string} host A socket's folder. @param {string} database */
const urlOf = (host, database) =>
  `postgresql://postgres@localhost/${database}?host=${encodeURIComponent(host)}`;

/** Two databases of one kind in `folder`: Hookline's and the baseline's. @param {"postgres" | "embedded"} kind @param {string} folder */
export async function openStore(kind, folder) {
  await mkdir(folder, { recursive: true });
  const cluster = kind === "postgres" ? await startPostgres(folder, POSTGRES_SETTINGS) : undefined;

  /** The embedded kind serves one user at a time, so the server must be stopped. @param {"hookline" | "baseline"} name */
  async function open(name) {
    if (cluster)
      return { url: urlOf(folder, name === "hookline" ? "postgres" : name), close: async () => {} };
    await mkdir(join(folder, name), { recursive: true });
    const workerData = {
      folder: join(folder, name, "postgres"),
      socketPath: join(folder, name, ".s.PGSQL.5432"),
    };
    const worker = new Worker(new URL("../../dist/embedded-worker.mjs", import.meta.url), { workerData });
    await once(worker, "message");
    async function close() {
      worker.postMessage("stop");
      await once(worker, "message");
      await worker.terminate();
    }
    return { url: urlOf(join(folder, name), "postgres"), close };
  }

  /** @template Result @param {"hookline" | "baseline"} name @param {(client: pg.Client) => Promise<Result>} work */
  async function withSql(name, work) {
    const { url, close } = await open(name);
    const client = new pg.Client(url);
    await client.connect();
    return work(client).finally(() => client.end().then(close));
  }

  return {
    kind,
    dataFolder: join(folder, "hookline"),
    databaseUrl: cluster && urlOf(folder, "postgres"),
    open,
    withSql,
    close: async () => cluster?.stop(),
  };
}
