// @ts-check
import { percentile } from "../hook/workspace.mjs";
import { ADMIN, startServer } from "./start.mjs";

/** A little over a million events in 90 days. */
const TEAM = { people: 300, sessionsADay: 0.7 };
const ZONES = ["America/Los_Angeles", "Europe/Berlin", "Asia/Kolkata", "UTC"];
const SAMPLES = 20;

/** `{repo}` is a different repository in each sample. @type {[name: string, path: string, body?: object][]} */
const REQUESTS = [
  ["Overview", "/overview?"],
  ["Needs attention", "/attention?"],
  ["Commands", "/commands?"],
  ["Tools", "/tools?"],
  ["The commonest family", "/family?command=git%20status"],
  ["Broken files", "/files?"],
  ["Folder map", "/folders?"],
  ["Episodes", "/episodes?"],
  ["Blocked attempts", "/blocked?"],
  ["Sessions", "/sessions?"],
  ["Cost by day", "/usage?by=day"],
  ["Cost by repository", "/usage?by=repo"],
  ["Events", "/events?"],
  ["A command's runs", "/events?measure=runs&key=pytest"],
  ["Branches", "/facets?facet=branch"],
  ["Policy", "/repos/{repo}/rules?"],
  ["Suggestions", "/suggestions?"],
  ["Backtest: a built-in", "/repos/{repo}/backtest?", { rule: { id: "git-force-push" } }],
  ["Backtest: a program", "/repos/{repo}/backtest?", { rule: { command: "git *" } }],
  ["Backtest: a path", "/repos/{repo}/backtest?", { rule: { write: "src/**" } }],
];

/** @type {[name: string, query: (sample: number, repo: number) => string][]} */
const FILTERS = [
  ["30 days", () => "days=30"],
  ["90 days", () => "days=90"],
  ["90 days, a repository", (_sample, repo) => `days=90&repo=${repo}`],
  ["30 days, branch main", () => "days=30&branch=main"],
  ["90 days, a person", (sample) => `days=90&person=${2 + sample * 13}`],
];

/** Times each view's API. The server keeps no cache of answers, so each request does the whole work.
 * @param {number} repos How many repositories the events are spread over. */
export async function benchViews(repos) {
  const startedAt = performance.now();
  const server = await startServer({ ...TEAM, repos });
  /** @param {string} path @param {object} [body] */
  async function call(path, body) {
    const init = body && { method: "POST", body: JSON.stringify(body) };
    const response = await fetch(`${server.url}/api/v1${path}`, {
      ...init,
      headers: { authorization: `Bearer ${ADMIN.token}` },
    });
    if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
    return response.json();
  }
  try {
    const seconds = Math.round((performance.now() - startedAt) / 1000);
    const [steps, messages] = [
      await call("/events?days=91&limit=1"),
      await call("/events?days=91&limit=1&measure=tokens"),
    ];
    console.log(
      `${steps.total + messages.total} events, made up and stored in ${seconds} s, on ${server.database}.\n`,
    );
    console.log(
      `| Median / p95 of ${SAMPLES}, ms | ${FILTERS.map(([name]) => name).join(" | ")} |\n| --- |${" --: |".repeat(FILTERS.length)}`,
    );
    for (const [name, path, body] of REQUESTS) {
      const cells = [];
      for (const [, queryFor] of FILTERS) {
        const times = [];
        for (let sample = 0; sample < SAMPLES; sample++) {
          const repo = 1 + ((sample * 2) % repos);
          const sentAt = performance.now();
          await call(
            `${path.replace("{repo}", String(repo))}&${queryFor(sample, repo)}&tz=${ZONES[sample % ZONES.length]}&limit=50`,
            body,
          );
          times.push(performance.now() - sentAt);
        }
        cells.push(`${Math.round(percentile(times, 0.5))} / ${Math.round(percentile(times, 0.94))}`);
      }
      console.log(`| ${name} | ${cells.join(" | ")} |`);
    }
  } finally {
    await server.stop();
  }
}
