import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

export default defineConfig({
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    include: ["test/**/*.test.ts"],
    exclude: process.env.HOOKLINE_TEST_LONG === undefined ? ["test/faults.test.ts"] : [],
    globalSetup: "test/support/global-setup.ts",
    // One more than the cores, since many tests wait on timers.
    maxWorkers: Math.min(5, availableParallelism() + 1),
    testTimeout: 120_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 20_000 } },
  },
});
