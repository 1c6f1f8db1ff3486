// @ts-check
// Times commands for latency.mjs. It is a small process of its own, since forking a large one would add to every time.
import { spawnSync } from "node:child_process";

const FILLER = Buffer.from("export const line = 'of a large file';\\n".repeat(52_000));

process.on("message", (/** @type {import("./latency.mjs").Job} */ { command, payload, cwd, env }) => {
  const [before = "", after] = payload.split("FILLER");
  const input =
    after === undefined ? before : Buffer.concat([Buffer.from(before), FILLER, Buffer.from(after)]);
  const startedAt = performance.now();
  const { stdout } = spawnSync("/bin/sh", ["-c", command], { input, cwd, env });
  process.send?.({ durationMs: performance.now() - startedAt, output: stdout.toString() });
});
