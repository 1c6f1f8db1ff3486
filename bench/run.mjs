// @ts-check
import { chmod, mkdtemp, rm } from "node:fs/promises";
import { cpus, platform, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { benchClient } from "./hook/client.mjs";
import { benchImport } from "./hook/import.mjs";
import { benchLatency } from "./hook/latency.mjs";
import { benchMemory } from "./hook/memory.mjs";
import { benchRedaction } from "./redaction.mjs";
import { benchServer, PARTS } from "./server/suite.mjs";

const { values, positionals } = parseArgs({
  options: {
    rounds: { type: "string", default: "200" },
    samples: { type: "string", default: "20" },
    seconds: { type: "string", default: "60" },
    parts: { type: "string" },
    keep: { type: "string" },
  },
  allowPositionals: true,
});
const [rounds = 0, samples = 0, seconds = 0] = [values.rounds, values.samples, values.seconds].map(Number);

/** @param {"postgres" | "embedded"} kind @param {string} label @param {number} size @returns {[string, () => Promise<void>]} */
function onDataSet(kind, label, size) {
  const name = `${kind}-${label}`;
  const parts = values.parts?.split(",") ?? PARTS.filter((part) => part !== "soak" || name === "embedded-1M");
  async function run() {
    const root = values.keep ? resolve(values.keep) : await mkdtemp(join(tmpdir(), "hookline-bench-"));
    // Postgres may run as another user.
    if (!values.keep) await chmod(root, 0o711);
    await benchServer(kind, size, join(root, name), { parts, samples, seconds }).finally(async () => {
      if (!values.keep) await rm(root, { recursive: true });
    });
  }
  return [name, run];
}

const BENCHMARKS = new Map([
  ["hook", () => benchLatency(rounds)],
  ["hook-memory", benchMemory],
  ["hook-client", benchClient],
  ["redaction", benchRedaction],
  ["import", benchImport],
  onDataSet("embedded", "10k", 1.1e4),
  onDataSet("embedded", "1M", 1.04e6),
  onDataSet("postgres", "10k", 1.1e4),
  onDataSet("postgres", "1M", 1.04e6),
  onDataSet("postgres", "10M", 1.03e7),
]);

const isWrong =
  ![rounds, samples, seconds].every((number) => Number.isInteger(number) && number > 0) ||
  positionals.some((name) => !BENCHMARKS.has(name)) ||
  values.parts?.split(",").some((part) => !PARTS.some((known) => known === part));
if (isWrong) {
  console.error(`Usage: npm run bench -- [${[...BENCHMARKS.keys()].join("|")}]...
  [--rounds N] [--samples N] [--seconds N] [--parts ${PARTS.join(",")}] [--keep DIR]`);
  process.exit(2);
}

console.log(`${cpus().length} × ${cpus()[0]?.model}, ${platform()}, Node ${process.versions.node}`);
for (const [name, run] of BENCHMARKS) {
  if (positionals.length > 0 && !positionals.includes(name)) continue;
  console.log(`\n## ${name}\n`);
  await run();
}
