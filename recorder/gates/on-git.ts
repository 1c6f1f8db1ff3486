import { recordEnd } from "@/core/claude-code/record-calls";
import { describeForModel, describeForPerson, type Due } from "@/core/gates";
import { spoolEvents } from "../spool/spool-events";
import { type GateRunner, isAffected } from "./gate-runner";
import { isHolding } from "./on-edit";
import { withStagedIndex } from "./staged-index";
import { listChangedFrom, listUnpushed } from "./work-tree";

/** Runs before a line that commits or pushes. */
export async function runGitGates(
  runner: GateRunner,
  { gates, paths = [], staging = [] }: Due,
): Promise<void> {
  const { root, words } = runner;
  let refuser: string | undefined;
  for (const gate of gates) {
    // A push may follow its commit in the same line.
    const listChanged = () => [paths, listChangedFrom(root), gate.on === "push" ? listUnpushed(root) : []];
    if (!isAffected(gate, listChanged)) continue;
    // Tests that make repositories of their own would be led astray by another index, so only these get it.
    const readsIndex = gate.on === "commit" && /--(?:staged|cached)\b/.test(gate.run ?? "");
    const report = await withStagedIndex(root, readsIndex ? staging : [], (env) => runner.run(gate, { env }));
    runner.record(report);
    if (!runner.isWorthTelling(report)) continue;
    if (isHolding(report)) {
      refuser ??= gate.id;
      words.notices.push(describeForPerson(report, `The ${gate.on} was blocked.`));
      words.holds.push(
        describeForModel(report, `No part of the command was run. Fix this, then ${gate.on} again.`),
      );
    } else {
      const consequence = `It does not hold up the ${gate.on}.`;
      words.notices.push(describeForPerson(report, consequence));
      words.context.push(describeForModel(report, consequence));
    }
  }
  if (refuser) recordRefusal(runner, refuser);
}

/** Claude Code words this refusal as any hook's, so it would be credited to someone else's. */
function recordRefusal({ payload, context, project, session }: GateRunner, gateId: string): void {
  const outcome = { status: "refused", refusedBy: "rule", rule: `gate:${gateId}` } as const;
  const events = recordEnd(payload, payload, { ...context, at: Date.now() }, () => ({ outcome }));
  const isStored = spoolEvents(
    project,
    events.map((event) => ({ ...event, outcome })),
  );
  if (isStored && payload.tool_use_id) session.close(payload.tool_use_id);
}
