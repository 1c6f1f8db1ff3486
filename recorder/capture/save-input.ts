import { readPayload } from "@/core/claude-code";
import { compileTeamPatterns } from "@/core/redaction";
import { redactJson } from "@/core/redaction/redact-json";
import { attempt } from "../errors";
import type { Hook } from "../hook/read-hook";
import { HOME } from "../machine/private-folder";
import { pausedSince, readPauses } from "../spool/pauses";
import { appendToLog } from "../spool/rolling-log";
import { CAPTURE_LOG } from "./capture-state";

export function saveInput(text: string, hook: Hook | undefined): void {
  // The person's own entry also gets the hooks of projects that have nothing to do with Hookline.
  if (!hook && readPayload(text)) return;
  if (pausedSince(readPauses()) !== undefined) return;
  attempt(() => {
    const findOwn = compileTeamPatterns(hook?.project.policy?.redact);
    const input = redactJson(attempt((): unknown => JSON.parse(text)) ?? text, HOME, findOwn);
    const entry = { at: new Date(), bytes: Buffer.byteLength(text), isReadable: hook !== undefined, input };
    appendToLog(CAPTURE_LOG, `${JSON.stringify(entry)}\n`);
  });
}
