// @ts-check
import { execFile } from "node:child_process";
import { rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { promisify } from "node:util";
import { asEnv } from "../hook/workspace.mjs";
import { startBaseline } from "./baseline.mjs";
import { openDataSet } from "./data-set.mjs";
import { benchIngest, benchSoak, benchViewsUnderLoad, timeBaselineIngest } from "./ingest.mjs";
import { benchLive } from "./live.mjs";
import { benchPage } from "./page.mjs";
import { BIN } from "./start.mjs";
import { benchSearches, benchViews, time, VIEWS } from "./views.mjs";

/** In the order that they run. Those from `live` on add events. */
export const PARTS = /** @type {const} */ ([
  "disk",
  "baseline",
  "start",
  "views",
  "search",
  "csv",
  "page",
  "backup",
  "live",
  "busy",
  "ingest",
  "soak",
]);

/** @typedef {import("./data-set.mjs").DataSet} DataSet */

/** @param {DataSet} dataSet */
async function measureDisk({ withSql }) {
  const { rows } = await withSql("hookline", (client) =>
    client.query(`SELECT round(sum(pg_total_relation_size(oid)) / (SELECT count(*) FROM events)) AS bytes,
      round(sum(pg_total_relation_size(oid)) FILTER (WHERE relname = 'rollups') / (SELECT count(*) FROM events)) AS rollups
      FROM pg_class WHERE relkind = 'r' AND relnamespace = 'public'::regnamespace`),
  );
  console.log(
    `Disk: ${rows[0].bytes} bytes an event with all indexes, of which rollups are ${rows[0].rollups}.`,
  );
}

/** @param {DataSet} dataSet */
async function measureBaseline(dataSet) {
  const baseline = await startBaseline(dataSet);
  try {
    const viewMs = new Map();
    await baseline.call("view=blocked&days=91");
    for (const view of new Set(VIEWS.flatMap(([, , name]) => name ?? [])))
      viewMs.set(view, await time(() => baseline.call(`view=${view}&days=90`)));
    return { viewMs, perSecond: await timeBaselineIngest(dataSet, baseline) };
  } finally {
    await baseline.stop();
  }
}

/** @param {import("./start.mjs").Server} server */
async function benchCsv(server) {
  const total = async (/** @type {string} */ query) =>
    JSON.parse(await server.call(`/events?${query}&limit=1`)).total;
  let days = 90;
  while ((await total(`days=${days}&repo=4`)) > 100_000) days = Math.floor(days * 0.8);
  for (const path of [`/events?days=${days}&repo=4`, "/commands?days=90", "/files?days=90"]) {
    let lines = 0;
    const ms = await time(
      async () => (lines = (await server.call(`${path}&format=csv`)).split("\n").length - 2),
    );
    console.log(`CSV of ${path.replace(/\?.*/, "")}: ${lines} lines in ${Math.round(ms)} ms.`);
  }
}

/** While the server runs. @param {DataSet} dataSet @param {string} folder */
async function benchBackup({ dataFolder, databaseUrl }, folder) {
  const file = join(folder, "backup");
  const env = asEnv({ DATABASE_URL: databaseUrl });
  const ms = await time(() =>
    promisify(execFile)(process.execPath, [BIN, "backup", file, "--data", dataFolder], { env }),
  );
  console.log(`Backup: ${Math.round((await stat(file)).size / 1e6)} MB in ${(ms / 1000).toFixed(1)} s.`);
  await rm(file);
}

/**
 * @param {"postgres" | "embedded"} kind @param {number} size @param {string} folder
 * @param {{ parts: string[], samples: number, seconds: number }} options
 */
export async function benchServer(kind, size, folder, { parts, samples, seconds }) {
  const wants = (/** @type {typeof PARTS[number]} */ part) => parts.includes(part);
  const dataSet = await openDataSet(kind, size, folder);
  try {
    console.log(
      `${dataSet.now.events} made-up events. The first ${dataSet.load.events} were stored at ${dataSet.load.perSecond} a second.`,
    );
    if (wants("disk")) await measureDisk(dataSet);
    const baseline = wants("baseline") ? await measureBaseline(dataSet) : undefined;
    // The baseline's first query reads its whole table in from disk too.
    if (wants("views"))
      await dataSet.withSql("hookline", (client) =>
        client.query("SELECT count(target) FROM events; SELECT count(amount) FROM rollups"),
      );
    const server = await dataSet.start();
    try {
      if (wants("start")) {
        await server.call("/overview");
        await delay(10_000);
        console.log(
          `Start-up: ready in ${Math.round(server.readyMs)} ms, and ${server.memoryMb()} MB at rest.`,
        );
      }
      if (wants("views")) await benchViews(server, dataSet.now, samples, baseline?.viewMs ?? new Map());
      if (wants("search")) await benchSearches(server, dataSet.now, samples);
      if (wants("csv")) await benchCsv(server);
      if (wants("page")) await benchPage(server);
      if (wants("backup")) await benchBackup(dataSet, folder);
      if (wants("live")) await benchLive(server);
      if (wants("busy")) await benchViewsUnderLoad(dataSet, server);
      if (wants("ingest")) {
        const perSecond = await benchIngest(dataSet, server, seconds);
        if (baseline)
          console.log(
            `The baseline took ${baseline.perSecond} events/s: ${(perSecond / baseline.perSecond).toFixed(1)}× fewer.`,
          );
      }
      if (wants("soak")) await benchSoak(dataSet, server, 10);
    } finally {
      await server.stop();
    }
  } finally {
    await dataSet.close();
  }
}
