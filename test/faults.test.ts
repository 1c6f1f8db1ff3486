import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { canMount, postgresFolder } from "./support/programs";

const setups = [...(postgresFolder ? [["postgres", "2"]] : []), ["embedded", "1"]];

test.skipIf(!canMount).for(setups)(
  "nothing is lost or counted twice under faults, on %s with %s",
  { timeout: 300_000 },
  async ([database, replicas]) => {
    const args = [
      "--database",
      database!,
      "--replicas",
      replicas!,
      "--events",
      "1500",
      "--recorders",
      "4",
      "--json",
    ];
    const { stdout, stderr } = await promisify(execFile)(process.execPath, [
      "bench/faults/run.mjs",
      ...args,
    ]).catch((error) => error);
    expect(stdout, stderr).not.toBe("");
    const report = JSON.parse(stdout);
    expect(report, stderr).toMatchObject({
      failures: [],
      lost: 0,
      countedTwice: 0,
      rollups: { differing: 0 },
    });
    expect(report.stored).toBeGreaterThanOrEqual(1500);
    expect(Object.values(report.fired)).not.toContain(0);
  },
);
