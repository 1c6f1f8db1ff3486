// @ts-check
import { build } from "esbuild";

const PASSES = 7;
const PATTERNS = [
  "acme_(live|test)_[a-z0-9]{32}",
  String.raw`\b\d{3}-\d{2}-\d{4}\b`,
  String.raw`\w+\.corp\.example`,
];

/** CPU time to redact one of the demo's events, each freshly parsed as on the server. */
export async function benchRedaction() {
  const { outputFiles } = await build({
    stdin: {
      contents: 'export * from "./core/redaction"; export * from "./server/demo/sample-team";',
      resolveDir: `${import.meta.dirname}/..`,
    },
    bundle: true,
    format: "esm",
    write: false,
  });
  const source = Buffer.from(outputFiles.map(({ text }) => text).join("")).toString("base64");
  const { compileTeamPatterns, redactEvent, sampleTeam } = await import(
    `data:text/javascript;base64,${source}`
  );
  const { people } = sampleTeam(1, { people: 3, repos: 3, sessionsADay: 2 }, Date.now());
  const text = JSON.stringify(
    people.flatMap((/** @type {{ events(): unknown[] }} */ person) => person.events()),
  );
  for (const patterns of [[], PATTERNS]) {
    const findOwn = compileTeamPatterns(patterns);
    const times = Array.from({ length: PASSES }, () => {
      const events = JSON.parse(text);
      const before = process.cpuUsage();
      for (const event of events) redactEvent(event, findOwn);
      const { user, system } = process.cpuUsage(before);
      return (user + system) / events.length;
    }).sort((a, b) => a - b);
    console.log(`With ${patterns.length} team patterns: ${times[PASSES >> 1]?.toFixed(1)} µs an event`);
  }
}
