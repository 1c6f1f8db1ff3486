// @ts-check
import { execFile } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdir, mkdtemp, readFile, realpath, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { buffer } from "node:stream/consumers";
import { promisify } from "node:util";
import { gunzipSync } from "node:zlib";
import { buildRecorder } from "../../scripts/build-recorder.mjs";

/** Acknowledges every batch, and counts the distinct events in them. */
async function startSink() {
  const ids = new Set();
  const server = createServer((request, response) => {
    void buffer(request).then((body) => {
      if (request.url !== "/api/v1/events") return response.end('{"version":1,"policy":{},"hashes":[]}');
      const { batch, events } = JSON.parse(gunzipSync(body).toString());
      for (const { id } of events) ids.add(id);
      const counts = { stored: events.length, duplicate: 0, rejected: 0 };
      return response.end(JSON.stringify({ batch, ...counts, rejections: [], unknownPolicies: [] }));
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { url: `http://127.0.0.1:${port}`, ids, close: () => server.close().closeAllConnections() };
}

/**
 * A temporary home and repository with the strict preset, logged in to `server` or to a sink of its own.
 * @param {{ extraRules?: number, server?: { url: string, token: string } }} [options]
 */
export async function makeWorkspace({ extraRules = 0, server } = {}) {
  const home = await realpath(await mkdtemp(join(tmpdir(), "hookline-bench-")));
  const [repo, bundle, privateFolder] = [
    join(home, "shop"),
    join(home, "hookline.mjs"),
    join(home, "private"),
  ];
  const env = {
    PATH: `${dirname(process.execPath)}:/usr/bin:/bin`,
    HOME: home,
    HOOKLINE_HOME: privateFolder,
    CLAUDE_PROJECT_DIR: repo,
  };
  /** @type {(program: string, ...args: string[]) => Promise<unknown>} */
  const run = (program, ...args) => promisify(execFile)(program, args, { cwd: repo, env: asEnv(env) });
  const sink = await startSink();
  await mkdir(repo);
  await buildRecorder(bundle);
  await run("git", "init", "-q");
  await run("git", "remote", "add", "origin", "https://example.com/acme/shop.git");
  await run("node", bundle, "init", "--preset", "strict", "--server", server?.url ?? sink.url);
  await run("node", bundle, "login", "--token", server?.token ?? "made-up");

  const policyPath = join(repo, ".claude/hookline/policy.json");
  const policy = JSON.parse(await readFile(policyPath, "utf8"));
  policy.rules.push(...Array.from({ length: extraRules }, (_, index) => makeRule(index)));
  await writeFile(policyPath, JSON.stringify(policy, null, 2));
  /** @param {string} root @returns {Promise<string>} */
  const readCommand = async (root) =>
    JSON.parse(await readFile(join(root, ".claude/settings.json"), "utf8")).hooks.PreToolUse[0].hooks[0]
      .command;

  return {
    home,
    repo,
    bundle,
    privateFolder,
    env,
    sink,
    command: await readCommand(repo),
    personalCommand: await readCommand(home),
    flush: () => run("node", bundle, "flush"),
    /** A payload for a new call. @param {object} fields */
    payload: (fields) =>
      JSON.stringify({
        session_id: "b7502b61-5f12-4b49-b9e6-ae0a8e6a3bd2",
        transcript_path: join(home, ".claude/projects/shop/b7502b61-5f12-4b49-b9e6-ae0a8e6a3bd2.jsonl"),
        cwd: repo,
        prompt_id: "5695912e-8367-4256-8600-8c7a26e582e9",
        permission_mode: "default",
        hook_event_name: "PreToolUse",
        tool_name: "Bash",
        tool_use_id: `toolu_${randomBytes(12).toString("hex")}`,
        ...fields,
      }),
    async dispose() {
      await run("node", bundle, "stop");
      sink.close();
      await rm(home, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

/** @typedef {Awaited<ReturnType<typeof makeWorkspace>>} Workspace */

/** @param {number} index */
function makeRule(index) {
  const matchers = [
    { command: `npm run task-${index} *` },
    { command: `git push origin release-${index}` },
    { write: `packages/p${index}/**/*.generated.ts` },
    { read: `**/private-${index}/**` },
  ];
  return { id: `rule-${index}`, stage: "warn", ...matchers[index % matchers.length] };
}

/** @param {object} variables */
export function asEnv(variables) {
  return /** @type {NodeJS.ProcessEnv} */ (variables);
}

/** Everyday lines and one that is blocked. They are only ever text in a payload. */
export const COMMANDS = [
  "git status",
  "cd web && npm run test -- cart | tail -20",
  'grep -rn "total" src --include="*.ts" | head',
  'git add -A && git commit -m "Add a discount to each cart line"',
  "git push --force origin main",
];

/** @param {number[]} samples @param {number} share */
export function percentile(samples, share) {
  return (
    samples.toSorted((a, b) => a - b)[Math.min(samples.length - 1, Math.floor(samples.length * share))] ?? NaN
  );
}
