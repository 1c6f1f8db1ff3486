import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { FIXTURES, type Machine } from "../support/machine";

export const SAMPLES = join(FIXTURES, "transcripts");

/** Copies a sample session to where the sample payloads say that it is, and gives its transcript's path. */
export function placeSample(machine: Machine, name: string, change = (text: string) => text) {
  const folder = join(machine.home, ".claude/projects/-home-dev-shop");
  const files = readdirSync(join(SAMPLES, name), { recursive: true, encoding: "utf8" });
  for (const file of files.filter((path) => path.includes(".json")))
    machine.write(
      join(folder, file),
      change(machine.relocate(readFileSync(join(SAMPLES, name, file), "utf8"))),
    );
  return join(
    folder,
    files.find((file) => /^[^/]+\.jsonl$/.test(file))!,
  );
}

/** Writes the lines of a made-up transcript. */
export function rowsOf(cwd: string, sessionId = "session") {
  let at = Date.now() - 60_000;
  const row = (type: string, message: object, fields: object = {}) =>
    `${JSON.stringify({ type, sessionId, cwd, timestamp: new Date((at += 2)).toISOString(), message, ...fields })}\n`;
  const answer = (id: string, message: object = {}) =>
    row("assistant", {
      id,
      model: "claude-opus-5-6",
      stop_reason: "tool_use",
      usage: { input_tokens: 1, output_tokens: 2 },
      content: [],
      ...message,
    });
  const use = (id: string, name: string, input: object) =>
    answer(`msg_${id}`, { content: [{ type: "tool_use", id, name, input }] });
  const result = (id: string, block: object = {}, fields: object = {}) =>
    row("user", { content: [{ type: "tool_result", tool_use_id: id, content: "", ...block }] }, fields);
  return {
    answer,
    use,
    result,
    prompt: (promptId: string, content = "Go on.", fields: object = {}) =>
      row("user", { content }, { promptId, ...fields }),
    bash: (id: string, command: string, block?: object, fields?: object) =>
      use(id, "Bash", { command }) + result(id, block, fields),
  };
}
