import { setTimeout as sleep } from "node:timers/promises";
import { digest } from "@/core/claude-code";
import type { HookEvent } from "@/core/events/schema";
import { cutTo, listRunning, summariseTurn } from "@/core/gates";
import { attempt } from "../errors";
import { claimFile, readText } from "../machine/files";
import { privatePath } from "../machine/private-folder";
import { followLog, RECENT_LOG } from "../spool/rolling-log";
import { collectUsage } from "../usage/collect-usage";
import { readBriefing } from "./briefing";
import type { GateRunner } from "./gate-runner";
import { findOpenReview } from "./reviews";
import { listWrittenSince } from "./work-tree";

/** The last message can reach the transcript some 85 ms after its Stop. */
const TRANSCRIPT_LAG_MS = 250;
const USAGE_MS = 2000;
const MAX_SUGGESTIONS = 3;

/** What the person has asked to be shown when a turn ends. */
export async function endTurn(runner: GateRunner): Promise<void> {
  const { policy } = runner.project;
  if (policy?.summary) runner.words.notices.push(await summarise(runner));
  if (policy?.suggestions) runner.words.notices.push(...suggest(runner));
}

async function summarise(runner: GateRunner): Promise<string> {
  const { payload, project, root } = runner;
  await sleep(Math.max(0, TRANSCRIPT_LAG_MS - performance.now()));
  await collectUsage(AbortSignal.timeout(USAGE_MS));
  const ofSession = followLog(RECENT_LOG)()
    .filter((line) => line.includes(payload.session_id))
    .flatMap((line) => attempt(() => JSON.parse(line) as HookEvent) ?? []);
  // A background task's report continues the turn that the person began.
  const asked = ofSession.findLast(({ kind, detail }) => kind === "prompt" && !detail);
  const beganAt = (asked ?? ofSession.find(({ turn }) => turn === payload.prompt_id))?.at ?? Date.now();
  const risks = listRunning(project.policy).flatMap((gate) => {
    const open = gate.review && gate.stage !== "log" ? findOpenReview(runner, gate) : undefined;
    return open ? [`${gate.id} (${open.run.findings?.critical} critical open)`] : [];
  });
  return summariseTurn({
    events: ofSession.filter(({ at }) => at >= beganAt),
    changedPaths: listWrittenSince(root, beganAt),
    risks,
    prices: readBriefing(project)?.prices ?? [],
  });
}

/** Each is shown once on a machine, and not if CLAUDE.md has it. */
function suggest({ project, root }: GateRunner): string[] {
  const written = attempt(() => readText(`${root}/CLAUDE.md`)) ?? "";
  const lines: string[] = [];
  for (const { line, evidence } of readBriefing(project)?.suggestions ?? []) {
    if (lines.length === MAX_SUGGESTIONS || written.includes(line)) continue;
    if (attempt(() => claimFile(privatePath("suggested", digest(project.root, line)))))
      lines.push(`  ${cutTo(500, `${line} (${evidence})`).replace(/\p{Cc}/gu, " ")}`);
  }
  return lines.length > 0 ? ["Hookline suggests for CLAUDE.md:", ...lines] : [];
}
