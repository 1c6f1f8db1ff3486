// @ts-check
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readdir, readFile, stat } from "node:fs/promises";
import { connect } from "node:net";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { asEnv, COMMANDS, makeWorkspace } from "./workspace.mjs";

const EVENTS = 100_000;
const CALLS_PER_SESSION = 500;

/** Feeds the resident process over its socket, as the launcher does, and watches its memory. */
export async function benchMemory() {
  const workspace = await makeWorkspace();
  try {
    const input = workspace.payload({ hook_event_name: "SessionStart" });
    execFileSync("/bin/sh", ["-c", workspace.command], { input, env: asEnv(workspace.env) });
    const [pid = "", port = "", key = ""] = await waitForAddress(join(workspace.privateFolder, "resident"));

    /** @param {object} fields */
    const send = async (fields) => {
      const socket = connect(Number(port), "127.0.0.1");
      socket.write(`${key}\n`);
      await once(socket, "data");
      socket.resume().write(`CLAUDE_PROJECT_DIR=${workspace.repo}\0\0${workspace.payload(fields)}\0`);
      await once(socket, "close");
    };
    const readMegabytes = () => Number(execFileSync("ps", ["-o", "rss=", "-p", pid]).toString()) / 1024;

    const startedAt = performance.now();
    let peakMegabytes = 0;
    for (let first = 0; first < EVENTS / 2; first += CALLS_PER_SESSION) {
      const session_id = `session-${first}`;
      for (let index = first; index < first + CALLS_PER_SESSION; index++) {
        const command = `${COMMANDS[index % COMMANDS.length]}; ls src/${index}`;
        const call = { session_id, tool_use_id: `toolu_${index}`, tool_input: { command } };
        await send(call);
        await send({ ...call, hook_event_name: "PostToolUse", duration_ms: index % 1000 });
      }
      await send({ session_id, hook_event_name: "SessionEnd" });
      peakMegabytes = Math.max(peakMegabytes, readMegabytes());
    }
    const seconds = (performance.now() - startedAt) / 1000;
    await workspace.flush();

    console.log(`Recorder: ${Math.round((await stat(workspace.bundle)).size / 1000)} KB`);
    console.log(`Events delivered: ${workspace.sink.ids.size}, in ${seconds.toFixed(0)} s`);
    console.log(
      `Resident memory: ${readMegabytes().toFixed(0)} MB at the end, ${peakMegabytes.toFixed(0)} MB at most`,
    );
  } finally {
    await workspace.dispose();
  }
}

/** @param {string} folder */
async function waitForAddress(folder) {
  for (let tries = 0; tries < 500; tries++) {
    const name = (await readdir(folder)).find((candidate) => !candidate.includes("."));
    if (name) return (await readFile(join(folder, name), "utf8")).split(" ");
    await delay(20);
  }
  throw new Error("The resident process did not start.");
}
