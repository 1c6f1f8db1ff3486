import * as v from "valibot";
import type { Payload } from "@/core/claude-code";
import { attempt } from "../errors";
import { listFolder, statOf, writePrivate } from "../machine/files";
import { privatePath } from "../machine/private-folder";
import type { Project } from "../project/project";

const ENDINGS = new Set(["Stop", "StopFailure", "Interrupt", "SubagentStop", "SessionEnd"]);

export const requestSchema = v.object({
  transcript: v.string(),
  root: v.string(),
  askedAt: v.number(),
  /** The subagent that stopped. Without one, the main agent did. */
  agentId: v.optional(v.string()),
  isSessionEnd: v.boolean(),
});

export type UsageRequest = v.InferOutput<typeof requestSchema>;

/** When an agent stops, leaves word that its transcript has usage to read. The reading is no part of a hook. */
export function requestUsage(payload: Payload, { root }: Project): void {
  const { hook_event_name: event, transcript_path: transcript, agent_id: agentId } = payload;
  if (!ENDINGS.has(event) || !transcript || !statOf(transcript)?.isFile()) return;
  const askedAt = Date.now();
  const request: UsageRequest = { transcript, root, askedAt, agentId, isSessionEnd: event === "SessionEnd" };
  const name = `${askedAt}-${Math.random().toString(36).slice(2)}.json`;
  attempt(() => writePrivate(privatePath("usage", name), JSON.stringify(request)));
}

/** Their files, oldest first. */
export function listUsageRequests(): string[] {
  const names = attempt(() => listFolder(privatePath("usage"))) ?? [];
  return names.filter((name) => name.endsWith(".json")).map((name) => privatePath("usage", name));
}
