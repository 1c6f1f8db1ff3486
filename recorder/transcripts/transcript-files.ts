import { join } from "node:path";
import * as v from "valibot";
import { attempt } from "../errors";
import { listFolder, readText, statOf } from "../machine/files";

const EXTENSION = /\.jsonl$/;

/** `<projects>/<slug>/<session>/subagents/`, and two more for agents that are grouped in folders. */
const MAX_DEPTH = 6;

/** The transcripts at or below a path. */
export function listTranscripts(path: string, depth = MAX_DEPTH): string[] {
  const stats = statOf(path);
  if (!stats?.isDirectory()) return stats?.isFile() && EXTENSION.test(path) ? [path] : [];
  const names = depth > 0 ? (attempt(() => listFolder(path)) ?? []) : [];
  return names.flatMap((name) => listTranscripts(join(path, name), depth - 1));
}

/** A session's transcript, and then its subagents'. */
export function withSubagents(transcript: string): string[] {
  return [transcript, ...listTranscripts(join(transcript.replace(EXTENSION, ""), "subagents"))];
}

/** The transcript of the session that a subagent's belongs to. Undefined for any other path. */
export function parentOf(transcript: string): string | undefined {
  const session = /^(.*)[\\/]subagents[\\/]/.exec(transcript)?.[1];
  return session && `${session}.jsonl`;
}

const metaSchema = v.object({ agentType: v.string() });

export function readAgentType(transcript: string): string | undefined {
  const text = attempt(() => readText(transcript.replace(EXTENSION, ".meta.json")));
  return text && attempt(() => v.parse(metaSchema, JSON.parse(text.trim())).agentType);
}
