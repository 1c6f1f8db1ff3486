// @ts-check
import { fork } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { asEnv, COMMANDS, makeWorkspace, percentile } from "./workspace.mjs";

const PEER = join(import.meta.dirname, "../../node_modules/cc-safety-net/dist/bin/cc-safety-net.js");
const WARM_UP_ROUNDS = 5;

/** @typedef {{ command: string, payload: string, cwd: string, env: NodeJS.ProcessEnv }} Job */

/**
 * @typedef {object} Contender
 * @property {string} name
 * @property {import("./workspace.mjs").Workspace} workspace
 * @property {string} [command] The installed hook, unless given.
 * @property {object} [env]
 * @property {boolean} [isEdit] It gets an Edit's PostToolUse, which carries the whole file.
 * @property {boolean} [guards] It has to deny the force push, or the run is void.
 */

/** Times whole processes, spawned as Claude Code does. Contenders take turns, so load hits them alike. @param {number} rounds */
export async function benchLatency(rounds) {
  const [plain, large, offline] = [
    await makeWorkspace(),
    await makeWorkspace({ extraRules: 200 }),
    await makeWorkspace(),
  ];
  offline.sink.close();
  const floor = "cat >/dev/null";
  /** @type {Contender[]} */
  const contenders = [
    { name: "Floor: `cat >/dev/null`", workspace: plain, command: floor },
    { name: "`node -e 0`", workspace: plain, command: "node -e 0" },
    { name: "cc-safety-net", workspace: plain, command: `node '${PEER}' hook --coding-cli`, guards: true },
    { name: "Resident", workspace: plain, guards: true },
    { name: "Resident, 200 more rules", workspace: large, guards: true },
    { name: "Resident, server down", workspace: offline, guards: true },
    { name: "One-shot", workspace: plain, env: { HOOKLINE_RESIDENT: "0" }, guards: true },
    { name: "The person's own entry, yielding", workspace: plain, command: plain.personalCommand },
    { name: "Floor, 2 MB Edit", workspace: plain, command: floor, isEdit: true },
    { name: "Resident, 2 MB Edit", workspace: plain, isEdit: true },
  ];
  const results = contenders.map((contender) => ({ contender, samples: /** @type {number[]} */ ([]) }));

  try {
    // Large payloads get rounds of their own: their garbage would slow whatever ran next.
    await takeTurns(
      results.filter(({ contender }) => !contender.isEdit),
      rounds,
    );
    await takeTurns(
      results.filter(({ contender }) => contender.isEdit),
      rounds,
    );
    await plain.flush();
    if (plain.sink.ids.size < rounds * 3) throw new Error("Events went missing, so these times are void.");
  } finally {
    for (const workspace of [plain, large, offline]) await workspace.dispose();
  }

  const [floorMs = NaN, nodeMs = NaN, peerMs = NaN] = results.map(({ samples }) => percentile(samples, 0.5));
  console.log(
    `| ${rounds} rounds | Median, ms | p95, ms | × floor | × \`node -e 0\` | × faster than cc-safety-net |`,
  );
  console.log("| --- | --: | --: | --: | --: | --: |");
  for (const { contender, samples } of results) {
    const median = percentile(samples, 0.5);
    const ratios = contender.isEdit ? [] : [median / floorMs, median / nodeMs, peerMs / median];
    const cells = [median, percentile(samples, 0.95), ...ratios].map((value) => value.toFixed(2));
    console.log(`| ${[contender.name, ...cells].join(" | ")} |`);
  }
}

/** @param {{ contender: Contender, samples: number[] }[]} results @param {number} rounds */
async function takeTurns(results, rounds) {
  const timer = fork(join(import.meta.dirname, "timer.mjs"), { env: asEnv({}) });
  try {
    for (let round = -WARM_UP_ROUNDS; round < rounds; round++) {
      // What ran just before affects a time, so each round has another order.
      const order = results.map((result) => ({ result, key: Math.random() })).sort((a, b) => a.key - b.key);
      for (const { result } of order) {
        const durationMs = await timeOnce(
          timer,
          result.contender,
          COMMANDS.at(round % COMMANDS.length) ?? "",
        );
        if (round >= 0) result.samples.push(durationMs);
      }
      if (round < 0) await delay(200);
    }
  } finally {
    timer.disconnect();
  }
}

/** @param {import("node:child_process").ChildProcess} timer @param {Contender} contender @param {string} line */
async function timeOnce(timer, { name, workspace, command = workspace.command, env, isEdit, guards }, line) {
  const edit = {
    hook_event_name: "PostToolUse",
    tool_name: "Edit",
    tool_input: { file_path: join(workspace.repo, "src/large.js"), old_string: "a", new_string: "b" },
    tool_response: { originalFile: "FILLER", structuredPatch: [{ lines: ["-a", "+b"] }] },
  };
  /** @type {Job} */
  const job = {
    command,
    payload: `${workspace.payload(isEdit ? edit : { tool_input: { command: line } })}\n`,
    cwd: workspace.repo,
    env: asEnv({ ...workspace.env, ...env }),
  };
  timer.send(job);
  const [{ durationMs, output }] = await once(timer, "message");

  if (guards && output.includes('"deny"') !== line.includes("--force"))
    throw new Error(`${name} misjudged: ${line}`);
  return durationMs;
}
