// @ts-check
import { percentile } from "../hook/workspace.mjs";

const ZONES = ["America/Los_Angeles", "Europe/Berlin", "Asia/Kolkata", "UTC"];

/** Each view's API, and the baseline's query for it. `{repo}` is the sample's repository. @type {[name: string, path: string, baseline?: string][]} */
export const VIEWS = [
  ["Overview", "/overview?", "overview"],
  ["Needs attention", "/attention?"],
  ["Commands", "/commands?", "commands"],
  ["Tools", "/tools?", "tools"],
  ["The commonest family", "/family?command=grep"],
  ["Broken files", "/files?", "files"],
  ["Folder map", "/folders?", "files"],
  ["Episodes", "/episodes?"],
  ["Blocked attempts", "/blocked?", "blocked"],
  ["Sessions", "/sessions?", "sessions"],
  ["Cost by day", "/usage?by=day", "usage"],
  ["Cost by repository", "/usage?by=repo", "usage"],
  ["Events", "/events?"],
  ["A command's runs", "/events?measure=runs&key=pytest"],
  ["Branches", "/facets?facet=branch", "facets"],
  ["Gates", "/gates?"],
  ["Policy", "/repos/{repo}/rules?"],
  ["Suggestions", "/suggestions?"],
  ["Coverage", "/coverage?"],
];

/** The first repositories are the largest, and a sample takes each size in turn. @param {number} sample */
const repoOf = (sample) => [1, 2, 4, 9, 30][sample % 5] ?? 1;

/** @param {string} path @param {number} sample */
const inRepo = (path, sample) => path.replace("{repo}", String(repoOf(sample)));

/** @typedef {{ hardestPerson: number, hardestRepo: number }} Hardest The largest that have no rollups. */

/** @type {[name: string, query: (sample: number, hardest: Hardest) => string][]} */
const FILTERS = [
  ["No filter", () => ""],
  ["Repository", (sample) => `repo=${repoOf(sample)}`],
  ["Person", (sample) => `person=${2 + ((sample * 13) % 300)}`],
  ["Hardest person", (_, { hardestPerson }) => `person=${hardestPerson}`],
  ["Branch", () => "branch=main"],
  ["Folder", (sample) => `folder=${[".", "src", "lib"][sample % 3]}`],
];

/** Each has a second for its first page. @type {[name: string, path: string, body?: object][]} */
const SEARCHES = [
  ["Search: a common word", "/events?q=grep"],
  ["Search: a rare name", "/events?q=mergeQuotaLedgerWorker"],
  ["Search: a path", "/events?q=services/refund/models"],
  ["Search: no match", "/events?q=kubernetes"],
  ["Search and a person", "/events?q=git%20log&person=7"],
  ["Events: tool, status and branch", "/events?tool=Bash&status=failed&branch=main"],
  ["Events: repository, branch and folder", "/events?repo={repo}&branch=main&folder=."],
  ["Commands: repository, branch and folder", "/commands?repo={repo}&branch=main&folder=."],
  ["Overview: repository and branch", "/overview?repo={repo}&branch=main"],
  ["Overview: the hardest repository and folder", "/overview?repo={hardest}&folder=."],
  ["Broken files: branch and folder", "/files?branch=main&folder=src"],
  ["Backtest: a built-in", "/repos/{repo}/backtest?", { rule: { id: "git-force-push" } }],
  ["Backtest: a program", "/repos/{repo}/backtest?", { rule: { command: "docker compose *" } }],
  ["Backtest: a path", "/repos/{repo}/backtest?", { rule: { write: "src/**" } }],
];

/** @param {() => Promise<unknown>} work */
export async function time(work) {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}

/** The server keeps no cache of answers, so each request does the whole work.
 * @param {import("./start.mjs").Server} server @param {string} path @param {number} sample @param {object} [body] */
export function timeRequest(server, path, sample, body) {
  const query = `days=${sample % 2 === 0 ? 90 : 30}&tz=${ZONES[(sample >> 1) % ZONES.length]}&limit=50`;
  return time(() => server.call(`${inRepo(path, sample)}&${query}`, body));
}

/** @param {number} samples @param {(sample: number) => Promise<number>} work */
async function summarise(samples, work) {
  const times = [];
  for (let sample = 0; sample < samples; sample++) times.push(await work(sample));
  return { median: percentile(times, 0.5), p95: percentile(times, 0.949) };
}

/** @param {{ median: number, p95: number }} times */
const cell = ({ median, p95 }) => `${Math.round(median)} / ${Math.round(p95)}`;

/** @param {import("./start.mjs").Server} server @param {Hardest} hardest @param {number} samples Half cover 30 days and half 90.
 * @param {Map<string, number>} baselineMs The baseline's time over 90 days, which is also the range of each p95. */
export async function benchViews(server, hardest, samples, baselineMs) {
  console.log(
    `| Median / p95 of ${samples}, ms | ${FILTERS.map(([name]) => name).join(" | ")} | Baseline | × faster |`,
  );
  console.log(`| --- |${" --: |".repeat(FILTERS.length + 2)}`);
  for (const [name, path, view = ""] of VIEWS.filter(([name]) =>
    new RegExp(process.env.BENCH_ONLY ?? "").test(name),
  )) {
    const results = [];
    for (const [, filterFor] of FILTERS) {
      const pathOf = (/** @type {number} */ sample) => `${path}&${filterFor(sample, hardest)}`;
      // As for the baseline, a range that is not timed first brings the rows in from disk.
      for (let sample = 0; sample < 5; sample++)
        await server.call(`${inRepo(pathOf(sample), sample)}&days=91`);
      results.push(await summarise(samples, (sample) => timeRequest(server, pathOf(sample), sample)));
    }
    const baseline = baselineMs.get(view);
    const against = baseline
      ? [Math.round(baseline), Math.round(baseline / (results[0]?.p95 ?? NaN))]
      : ["", ""];
    console.log(`| ${[name, ...results.map(cell), ...against].join(" | ")} |`);
  }
}

/** @param {import("./start.mjs").Server} server @param {Hardest} hardest @param {number} samples */
export async function benchSearches(server, { hardestRepo }, samples) {
  console.log(`| Median / p95 of ${samples}, ms | |\n| --- | --: |`);
  for (const [name, template, body] of SEARCHES) {
    const path = template.replace("{hardest}", String(hardestRepo));
    console.log(
      `| ${name} | ${cell(await summarise(samples, (sample) => timeRequest(server, path, sample, body)))} |`,
    );
  }
}
