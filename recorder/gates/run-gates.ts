import { digest, type HookAnswer } from "@/core/claude-code";
import { awaitsSubagents } from "@/core/claude-code/waiting";
import { type Due, withWords } from "@/core/gates";
import { messageOf } from "../errors";
import type { Hook } from "../hook/read-hook";
import { ownCommand } from "../machine/own-command";
import { requestBriefing } from "./briefing";
import { endTurn } from "./end-turn";
import { GateRunner } from "./gate-runner";
import { runEditGates } from "./on-edit";
import { runGitGates } from "./on-git";
import { runSessionStartGates } from "./on-session-start";
import { runStopGates } from "./on-stop";
import { beginReview } from "./reviews";
import { CONTINUED_TURN } from "./tries";
import { areGatesTrusted, trustGates } from "./trust";

/** Runs what is due, and gives the hook's answer with the gates' words added. */
export async function runGates(hook: Hook, due: Due, printed: string): Promise<string> {
  const answer = printed ? (JSON.parse(printed) as HookAnswer) : undefined;
  // A gate may itself run Claude Code, whose gates would run it again.
  if (answer?.hookSpecificOutput?.permissionDecision === "deny" || process.env.HOOKLINE_GATE) return printed;
  const { payload, project, env } = hook;
  const runner = new GateRunner(hook);
  const { session } = runner;
  const install = env.HOOKLINE_SCOPE ?? "project";
  if (install !== "personal") trustGates(project);
  // Two installs get the same payload, and the first to say so runs the gates.
  const occasion = digest(
    "gates",
    payload.hook_event_name,
    payload.tool_use_id ?? payload.prompt_id ?? payload.source ?? "",
  );
  try {
    if (install === "personal" && !areGatesTrusted(project)) {
      const notice = `Hookline: This repository's gates are not run, since you have not used its hook. If you trust it, start Claude Code once in ${project.root}, or run there: ${ownCommand()} login`;
      if (session.isFirstMention(notice)) runner.words.notices.push(notice);
    } else if (session.isOwner(occasion, install)) await dispatch(runner, due);
  } catch (error) {
    runner.words.notices.push(`Hookline: Its gates could not be run: ${messageOf(error)}`);
  }
  const result = withWords(answer, payload.hook_event_name, runner.words);
  return result ? JSON.stringify(result) : "";
}

async function dispatch(runner: GateRunner, due: Due): Promise<void> {
  const { payload, project, words } = runner;
  switch (payload.hook_event_name) {
    case "PreToolUse":
      return runGitGates(runner, due);
    case "UserPromptSubmit":
      return void runner.memory.write(CONTINUED_TURN, payload.prompt_id);
    case "SubagentStart":
      return beginReview(runner);
    case "SubagentStop":
      return runStopGates(runner, due);
    case "SessionStart":
      requestBriefing(project);
      return runSessionStartGates(runner, due);
    case "Stop":
      if (awaitsSubagents(payload)) return;
      requestBriefing(project);
      await runStopGates(runner, due);
      return words.holds.length + words.context.length === 0 ? endTurn(runner) : undefined;
    default:
      return runEditGates(runner, due);
  }
}
