// @ts-check
import { makeWorkspace, percentile } from "./workspace.mjs";

const DRIVER = new URL("../../test/support/drive-claude.mjs", import.meta.url);
const CALLS = 60;
const RUNS = 5;

/** Times the real Claude Code client, on a scripted model, with Hookline's hooks on and off. */
export async function benchClient() {
  /** @type {{ drive: (options: object) => Promise<{ toolResults: { isError: boolean }[], stderr: string }> }} */
  const { drive } = await import(DRIVER.href);
  const workspace = await makeWorkspace();
  const steps = Array.from({ length: CALLS }, (_, index) => ({
    tools: [{ name: "Bash", input: { command: `echo ${index}` } }],
  }));
  const { HOOKLINE_HOME } = workspace.env;
  const setups = [
    { name: "No hooks", args: ["--settings", '{"disableAllHooks":true}'], resident: "1" },
    { name: "Resident", args: [], resident: "1" },
    { name: "One-shot", args: [], resident: "0" },
  ].map((setup) => ({ ...setup, samples: /** @type {number[]} */ ([]) }));

  try {
    for (let run = 0; run < RUNS; run++) {
      for (const { args, resident, samples } of setups) {
        const startedAt = performance.now();
        const { toolResults, stderr } = await drive({
          cwd: workspace.repo,
          home: workspace.home,
          env: { HOOKLINE_HOME, HOOKLINE_RESIDENT: resident },
          args: ["--allowedTools", "Bash", ...args],
          steps,
        });
        if (toolResults.filter(({ isError }) => !isError).length !== CALLS)
          throw new Error(`The client failed: ${stderr}`);
        samples.push((performance.now() - startedAt) / CALLS);
      }
    }
  } finally {
    await workspace.dispose();
  }

  const [baselineMs = NaN] = setups.map(({ samples }) => percentile(samples, 0.5));
  console.log(
    `| Median of ${RUNS} sessions of ${CALLS} calls | Per call, ms | Added, ms |\n| --- | --: | --: |`,
  );
  for (const { name, samples } of setups) {
    const medianMs = percentile(samples, 0.5);
    console.log(`| ${name} | ${medianMs.toFixed(1)} | ${(medianMs - baselineMs).toFixed(1)} |`);
  }
  console.log(
    "\nEach call fires three hooks for each of two entries. A session's start and end are included.",
  );
}
