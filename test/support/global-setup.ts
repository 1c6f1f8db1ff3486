import { mkdtempSync, rmSync } from "node:fs";
import type { TestProject } from "vitest/node";
import { postgresFolder, startPostgres } from "../../scripts/postgres.mjs";
import { missing } from "./programs";

declare module "vitest" {
  interface ProvidedContext {
    postgresSocketFolder: string | undefined;
  }
}

async function startTestPostgres() {
  const folder = mkdtempSync("/tmp/hookline-test-postgres-");
  // A zone other than UTC, as many real servers have.
  const server = await startPostgres(folder, ["fsync=off", "timezone=Asia/Kathmandu"]);
  return {
    folder,
    async stop() {
      await server.stop();
      rmSync(folder, { recursive: true });
    },
  };
}

export default async function setup(project: TestProject) {
  const notice = `\n${"!".repeat(100)}\n${missing.map((reason) => `SKIPPED ${reason}\n`).join("")}${"!".repeat(100)}\n`;
  if (missing.length > 0 && process.env.HOOKLINE_TEST_ALL)
    throw new Error(`HOOKLINE_TEST_ALL allows no skips.${notice}`);
  const postgres = postgresFolder ? await startTestPostgres() : undefined;
  project.provide("postgresSocketFolder", postgres?.folder);
  return async () => {
    await postgres?.stop();
    if (missing.length > 0) console.warn(notice);
  };
}
