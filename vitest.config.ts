import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

/** The slowest kinds of test start first, so that no core is idle while the last file ends. */
const ORDER = ["/test/faults.", "/test/end-to-end/", "/test/server/", "/test/recorder/", "/"];
const rankOf = ({ moduleId }: TestSpecification) => ORDER.findIndex((part) => moduleId.includes(part));

class SlowestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    return (await super.sort(files)).toSorted((a, b) => rankOf(a) - rankOf(b));
  }
}

export default defineConfig({
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    include: ["test/**/*.test.ts"],
    globalSetup: "test/support/global-setup.ts",
    // One more than the cores, since many tests wait on timers.
    maxWorkers: Math.min(5, availableParallelism() + 1),
    sequence: { sequencer: SlowestFirst },
    testTimeout: 120_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 20_000 } },
  },
});
