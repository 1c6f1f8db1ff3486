import { type Call, callFacts, callFromFacts, readCall } from "@/core/calls";
import { REPO_PLACEHOLDER } from "@/core/claude-code/local-paths";
import type { CallFacts } from "@/core/events/schema";
import { resolvePath } from "@/core/paths";
import { REDACTED } from "@/core/redaction";
import { isAmong } from "@/core/shell";
import type { StoredCall } from "./gaps";

const HOME = "/home/person";
const ROOT = `${HOME}/repository`;

const outline = ({ commands = [], reads = [], writes = [], builtins = [] }: CallFacts) =>
  JSON.stringify([commands.map(([program]) => program), reads, writes, builtins]);

/**
 * The call as the hook saw it, where all of it was stored. Facts do not say which command touched which path, nor
 * what a variable held, so a shell line is read again. That counts only if it gives the stored facts: the hook also
 * saw a disk.
 */
export function rereadCall({ tool, target, facts, folder = "" }: StoredCall): Call | undefined {
  if (facts?.isCut || facts?.judged || JSON.stringify([target, facts]).includes(REDACTED)) return undefined;
  if (!isAmong(tool, "Bash Monitor")) return callFromFacts(tool, facts ?? {});
  const place = { root: ROOT, cwd: ROOT, home: HOME };
  const command = (target ?? "").replaceAll(REPO_PLACEHOLDER, ROOT);
  const call = readCall(tool, { command }, { ...place, cwd: resolvePath(folder || ".", place, ROOT) });
  return outline(callFacts(call)) === outline(facts ?? {}) ? call : undefined;
}
