// @ts-check
// Usage: node bench/run.mjs [NAME...] [--rounds N]. With no name, every benchmark runs.
import { cpus, platform } from "node:os";
import { parseArgs } from "node:util";
import { benchClient } from "./hook/client.mjs";
import { benchLatency } from "./hook/latency.mjs";
import { benchMemory } from "./hook/memory.mjs";

import { benchLive } from "./server/live.mjs";
import { benchViews } from "./server/views.mjs";

const BENCHMARKS = new Map([
  ["hook", benchLatency],
  ["hook-memory", benchMemory],
  ["hook-client", benchClient],
  ["views", () => benchViews(50)],
  ["views-one-repo", () => benchViews(1)],
  ["live", benchLive],
]);

const { values, positionals } = parseArgs({
  options: { rounds: { type: "string", default: "200" } },
  allowPositionals: true,
});
const rounds = Number(values.rounds);
if (!Number.isInteger(rounds) || rounds < 1 || positionals.some((name) => !BENCHMARKS.has(name))) {
  console.error(`Usage: npm run bench -- [${[...BENCHMARKS.keys()].join("|")}]... [--rounds N]`);
  process.exit(2);
}

console.log(`${cpus().length} × ${cpus()[0]?.model}, ${platform()}, Node ${process.versions.node}`);
for (const [name, run] of BENCHMARKS) {
  if (positionals.length > 0 && !positionals.includes(name)) continue;
  console.log(`\n## ${name}\n`);
  await run(rounds);
}
