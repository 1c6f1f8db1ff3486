import { recordEnd } from "@/core/claude-code/record-calls";
import { describeForModel, describeForPerson, type Due, type GitStep } from "@/core/gates";
import { groupBy } from "@/core/group-by";
import { displayPath, isInRepo, resolvePath } from "@/core/paths";
import type { Gate } from "@/core/policy";
import { statOf } from "../machine/files";
import { findCheckout } from "../project/checkout";
import { spoolEvents } from "../spool/spool-events";
import { type GateRunner, isAffected } from "./gate-runner";
import { isHolding } from "./on-edit";
import { withStagedIndex } from "./staged-index";
import { listChangedFrom, listUnpushed } from "./work-tree";

/** Tests that make repositories of their own would be led astray by another index, so only these get it. */
const READS_INDEX = /--cached\b|\b(?:staged|pre-commit)\b/;

/** Runs before a line that commits or pushes, in each worktree of the repository in which it does. */
export async function runGitGates(runner: GateRunner, { gates, paths = [], steps = [] }: Due): Promise<void> {
  const { place } = runner.context;
  let refuser: string | undefined;
  for (const [root, own] of groupByWorktree(runner, steps)) {
    if (root === undefined) continue;
    runner.enter(root);
    const written = paths
      .map((path) => displayPath(resolvePath(path, place, place.root), runner.context.place))
      .filter(isInRepo);
    const due = gates.filter(({ on }) => own.some(({ verb }) => verb === on));
    const failed = await runInWorktree(runner, due, written, own);
    refuser ??= failed;
  }
  if (refuser) recordRefusal(runner, refuser);
}

/** By the root that each runs in, which is undefined for another repository, such as a submodule. */
function groupByWorktree({ project, root }: GateRunner, steps: GitStep[]) {
  const makesRepository = steps.some(({ verb }) => verb === "init" || verb === "clone");
  return groupBy(steps, ({ folder }) => {
    const checkout = statOf(folder) && findCheckout(folder);
    if (checkout) return checkout.commonFolder === project.checkout?.commonFolder ? checkout.root : undefined;
    // A folder that only running the line would tell may be this repository's.
    return makesRepository && folder !== root ? undefined : root;
  });
}

/** Gives the id of the first gate that refuses the line. */
async function runInWorktree(runner: GateRunner, gates: Gate[], paths: string[], steps: GitStep[]) {
  const { root, words } = runner;
  let refuser: string | undefined;
  for (const gate of gates) {
    // A push may follow its commit in the same line.
    const listChanged = () => [paths, listChangedFrom(root), gate.on === "push" ? listUnpushed(root) : []];
    if (!isAffected(gate, listChanged)) continue;
    const readsIndex = gate.on === "commit" && READS_INDEX.test(gate.run ?? "");
    const report = await withStagedIndex(root, readsIndex ? steps : [], (env) => runner.run(gate, { env }));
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
  return refuser;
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
