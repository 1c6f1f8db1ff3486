/** Plays a written-down session through the recorder's and the server's own code. */
import { readFileSync } from "node:fs";
import { readPayload, recordPayload } from "@/core/claude-code";
import { type Episode, findSessionEpisodes } from "@/core/episodes";
import { toEventRow } from "@/features/ingest/event-row";

const ROOT = "/home/dev/shop";

export const readFixture = (name) =>
  readFileSync(new URL(`../fixtures/${name}.jsonl`, import.meta.url), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

/** Model-labelled sessions. docs/broken-files.md says how they were made. */
export const LABELLED = ["blame-1", "blame-2", "blame-3"];
export const readLabelled = () => LABELLED.flatMap(readFixture);

function toHookFields({ edit, write, bash, exit = 0, output = "" }) {
  if (bash === undefined) {
    return {
      hook_event_name: "PostToolUse",
      tool_name: edit ? "Edit" : "Write",
      tool_input: { file_path: (edit ?? write).replace(/^(?!\/)/, `${ROOT}/`) },
      tool_response: edit ? { structuredPatch: [] } : { type: "create", content: "x\n" },
    };
  }
  const call = { tool_name: "Bash", tool_input: { command: bash } };
  return exit === 0
    ? { ...call, hook_event_name: "PostToolUse", tool_response: { stdout: output, stderr: "" } }
    : { ...call, hook_event_name: "PostToolUseFailure", error: `Exit code ${exit}\n${output}` };
}

export function recordSession(
  { id = "case", files = [], steps, checks }: any,
  repo = { key: "shop", name: "shop" },
) {
  const paths = new Set<string>(files.map((file) => `${ROOT}/${file}`));
  const kindOf = (path) =>
    paths.has(path) ? "file" : [...paths].some((file) => file.startsWith(`${path}/`)) ? "folder" : undefined;
  const listFolder = (folder) => [
    ...new Set(
      [...paths]
        .filter((path) => path.startsWith(`${folder}/`))
        .map((path) => path.slice(folder.length + 1).split("/")[0]!),
    ),
  ];
  const startMs = Date.now() - 3600_000;

  return steps.flatMap((step, index) => {
    if (step.edit ?? step.write) paths.add(`${ROOT}/${step.edit ?? step.write}`);
    const cwd = step.cwd?.startsWith("/") ? step.cwd : `${ROOT}/${step.cwd ?? ""}`.replace(/\/\.?$/, "");
    const payload = readPayload(
      JSON.stringify({
        session_id: `${repo.key}-${id}-${step.session ?? "a"}`,
        tool_use_id: `${repo.key}-${id}-${index}`,
        agent_id: step.subagent,
        cwd,
        ...toHookFields(step),
      }),
    )!;
    return recordPayload(payload, {
      at: startMs + index * 1000,
      launch: String(index),
      place: { root: ROOT, cwd, home: "/home/dev", kindOf, listFolder },
      source: { repo, branch: step.branch ?? "main" },
      policy: { format: 1, rules: [], checks },
      memory: { find: () => undefined, listOpen: () => [] },
    }).events;
  });
}

export function episodesOf(session): Episode[] {
  const events = recordSession(session);
  const sessions = [...new Set(events.map((event) => event.session))];
  const rows = events
    .map((event) => {
      const { id, edited_paths: editedPaths, extra } = toEventRow(event, {});
      const place = {
        sessionId: sessions.indexOf(event.session),
        scopeId: 1,
        repoId: 1,
        tokenId: 1,
        branch: event.branch,
      };
      return { id, at: new Date(event.at), ...place, ...extra, editedPaths, isSubagent: !!event.subagent };
    })
    .filter((row) => row.editedPaths ?? row.checks ?? row.treeChanges);
  return sessions.flatMap((_, sessionId) => findSessionEpisodes(sessionId, rows));
}

export const breaksOf = (session): string[] =>
  episodesOf(session)
    .flatMap(({ edit }): string[] => (edit ? [edit.path] : []))
    .sort();

/** A file that broke twice counts twice. */
export function score(sessions) {
  const total = { sessions: sessions.length, right: 0, wrong: 0, missed: 0, misses: [] as string[] };
  for (const session of sessions) {
    const found = breaksOf(session);
    const left = [...session.broken];
    const wrong = found.filter((path) => !(left.includes(path) && left.splice(left.indexOf(path), 1)));
    total.right += found.length - wrong.length;
    total.wrong += wrong.length;
    total.missed += left.length;
    if (wrong.length + left.length > 0)
      total.misses.push(`${session.id}: wrong [${wrong.join()}], missed [${left.join()}]`);
  }
  const { right, wrong, missed } = total;
  return { ...total, precision: right / (right + wrong), recall: right / (right + missed) };
}
