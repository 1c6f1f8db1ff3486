import * as v from "valibot";
import type { Payload } from "@/core/claude-code";
import { readJson, writePrivate } from "../machine/files";
import { privatePath } from "../machine/private-folder";

export const MOMENTS = ["waiting", "finished"] as const;

/** What the person has turned on at this machine. */
export function readChoices() {
  const schema = v.object({
    desktop: v.array(v.picklist(MOMENTS)),
    /** For each server that may be shown whole calls, the seconds to wait for a decision. */
    approval: v.record(v.string(), v.number()),
  });
  return readJson(privatePath("choices.json"), schema) ?? { desktop: [], approval: {} };
}

export function saveChoices(change: Partial<ReturnType<typeof readChoices>>): void {
  writePrivate(privatePath("choices.json"), JSON.stringify({ ...readChoices(), ...change }));
}

/** Whether a hook may show a desktop notification or wait for an approval. For a tool call it reads no file. */
export function reachesPerson({ hook_event_name: event }: Payload): boolean {
  if (event === "PermissionRequest") return Object.keys(readChoices().approval).length > 0;
  const isPause = event === "Notification" || event === "Stop" || event === "StopFailure";
  return isPause && readChoices().desktop.length > 0;
}
