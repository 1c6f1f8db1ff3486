import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { readCall } from "@/core/calls";
// The folder's index would also load all that records.
import { answerFor, withNotices } from "@/core/claude-code/answers";
import { readPayload } from "@/core/claude-code/payload";
import { compilePolicy, judge, parsePolicy } from "@/core/policy";
import { BUNDLE_PATH } from "../build";
import { readText, realPath } from "../machine/files";
import { findCheckout } from "../project/checkout";
import { checkoutAt, placeAt } from "../project/place";

/**
 * Answers a hook by the policy beside this file. A plugin runs in every folder that its person opens, none of
 * which has agreed to be recorded, so it stores and sends nothing.
 */
export function answerAsPlugin(): void {
  const payload = readPayload(readFileSync(0, "utf8"));
  if (!payload) return;
  const path = join(dirname(BUNDLE_PATH), "policy.json");
  const { policy, problems } = parsePolicy(readText(path) ?? "");
  if (payload.hook_event_name !== "PreToolUse")
    return printAnswer(withNotices(undefined, problems.length > 0 ? [`In ${path}:`, ...problems] : []));
  if (!policy) return;

  const launchFolder = realPath(process.env.CLAUDE_PROJECT_DIR || payload.cwd || ".");
  const cwd = payload.cwd ?? launchFolder;
  const project = { root: launchFolder, checkout: findCheckout(launchFolder) };
  const place = placeAt(cwd, checkoutAt(cwd, project)?.root ?? launchFolder, process.env.TMPDIR);
  const call = readCall(payload.tool_name ?? "unknown", payload.tool_input, place);
  const unjudged = call.judged === "none" ? [`No command or path rule judges ${payload.tool_name}.`] : [];
  printAnswer(withNotices(answerFor(judge(compilePolicy(policy), call)), unjudged));
}

function printAnswer(answer: object | undefined): void {
  if (answer) process.stdout.write(`${JSON.stringify(answer)}\n`);
}
