// @ts-check
import { execFile } from "node:child_process";
import { appendFileSync, mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { asEnv, makeWorkspace } from "./workspace.mjs";

const SAMPLE = join(import.meta.dirname, "../../test/fixtures/transcripts/break-and-fix");
const PEAK_PROBE =
  'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';

/** A real session's transcript, over and over with new ids and file names, from its file to the spool. */
export async function benchImport() {
  const sample = readFileSync(join(SAMPLE, readdirSync(SAMPLE)[0] ?? ""), "utf8");
  console.log(
    "| Transcript, MB | Tool calls | Seconds | Calls a second | Peak, MB |\n| --: | --: | --: | --: | --: |",
  );
  for (const repeats of [1, 900, 9000]) {
    const workspace = await makeWorkspace();
    const { home, repo, bundle } = workspace;
    /** @param {string[]} args */
    const node = (...args) =>
      promisify(execFile)(process.execPath, args, { cwd: repo, env: asEnv(workspace.env) });
    try {
      await node(bundle, "logout");
      const folder = join(home, ".claude/projects/shop");
      const [path, text] = [join(folder, "session.jsonl"), sample.replaceAll("/home/dev/shop", repo)];
      mkdirSync(folder, { recursive: true });
      for (let index = 0; index < repeats; index++)
        appendFileSync(path, text.replace(/toolu_|msg_|"(?:promptId|uuid)":"|src\//g, `$&${index}`));
      const startedAt = performance.now();
      const { stdout, stderr } = await node("--import", PEAK_PROBE, bundle, "import", "--json");
      const seconds = (performance.now() - startedAt) / 1000;
      const { calls } = JSON.parse(stdout);
      const peakMb = Number(stderr.trim().split("\n").at(-1)) / 1000;
      const cells = [
        (statSync(path).size / 1e6).toFixed(1),
        calls,
        seconds.toFixed(2),
        Math.round(calls / seconds),
        Math.round(peakMb),
      ];
      console.log(`| ${cells.join(" | ")} |`);
    } finally {
      await workspace.dispose();
    }
  }
}
