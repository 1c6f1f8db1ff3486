// @ts-check
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { startProgram } from "./start.mjs";

const APP = join(import.meta.dirname, "../baseline");
const NEXT = join(import.meta.dirname, "../../node_modules/next/dist/bin/next");

/** Serves the baseline over the same events as the data set. @param {import("./data-set.mjs").DataSet} dataSet */
export async function startBaseline(dataSet) {
  const env = { PATH: process.env.PATH, NEXT_TELEMETRY_DISABLED: "1" };
  if (!existsSync(join(APP, ".next/BUILD_ID")))
    execFileSync(process.execPath, [NEXT, "build", APP], { env: { ...env, NODE_ENV: "production" } });
  await dataSet.loadBaseline();
  const database = await dataSet.open("baseline");
  const program = await startProgram(
    [NEXT, "start", APP, "--port", "0", "--hostname", "127.0.0.1"],
    { ...env, DATABASE_URL: database.url, POOL_SIZE: dataSet.kind === "postgres" ? "10" : "1" },
    /Local: +(http\S+)/,
  );
  return {
    /** @param {string} query @param {string} [body] */
    async call(query, body) {
      const response = await fetch(
        `${program.url}/api/events?${query}`,
        body ? { method: "POST", body } : {},
      );
      if (!response.ok) throw new Error(`The baseline answered ${response.status}.`);
      return response.text();
    },
    stop: () => program.stop().then(database.close),
  };
}
