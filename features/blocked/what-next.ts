import type { CallFacts } from "@/core/events/schema";

export const NEXT_STEPS = ["suggested-way", "other-way", "gave-up"] as const;

export type NextStep = (typeof NEXT_STEPS)[number];

/** How many of the agent's calls after a refusal are looked at. */
const WINDOW = 10;

/** A call's outcome, or a prompt or the end of a turn. */
export interface Moment {
  id: string;
  kind: string;
  status: string | null;
  refusedBy: string | null;
  subagent: string | null;
  tool: string | null;
  families: string[] | null;
  facts: CallFacts | undefined;
}

const wordsOf = ({ facts }: Moment) => facts?.commands?.flatMap((argv) => argv.slice(1)) ?? [];
const pathsOf = ({ facts }: Moment) => [...(facts?.reads ?? []), ...(facts?.writes ?? [])];

/** Whether the advice names something that this call has and the refused one had not: a command, a flag or a file. */
function followsAdvice(call: Moment, refused: Moment, advice: string): boolean {
  const words = advice.split(/[\s`"',;()]+/).map((word) => word.replace(/\.$/, ""));
  const spaced = ` ${words.join(" ")} `;
  const traits = (moment: Moment) => [
    // A single word such as `find` or `make` may be plain English, unless it opens the advice.
    ...(moment.families ?? []).filter((family) => family.includes(" ") || family === words.find(Boolean)),
    ...wordsOf(moment)
      .filter((word) => word.startsWith("--"))
      .map((flag) => flag.replace(/=.*/, "")),
    ...pathsOf(moment).filter((path) => /[./]/.test(path)),
  ];
  const before = new Set(traits(refused));
  return traits(call).some((trait) => !before.has(trait) && spaced.includes(` ${trait} `));
}

function overlaps(paths: string[] = [], targets: string[] = []): boolean {
  return paths.some((path) =>
    targets.some((target) => path === target || (target !== "" && path.startsWith(`${target}/`))),
  );
}

function reachesTarget(call: Moment, refused: Moment): boolean {
  const [now, then] = [call.facts ?? {}, refused.facts ?? {}];
  if (then.writes?.length) return overlaps(now.writes, then.writes);
  if (then.reads?.length) return overlaps(now.reads, then.reads);
  if (then.builtins?.length) return then.builtins.some((rule) => now.builtins?.includes(rule));
  if (!refused.families) return call.tool === refused.tool;
  const operands = (moment: Moment) => wordsOf(moment).filter((word) => !word.startsWith("-"));
  return (
    refused.families.every((family) => call.families?.includes(family)) &&
    operands(refused).every((word) => operands(call).includes(word))
  );
}

/** What the agent did after a refusal, and the call that shows it. Undefined while it may yet do anything. */
export function readWhatNext(
  refused: Moment,
  later: Moment[],
  advice: string | undefined,
): { step: NextStep; nextId?: string } | undefined {
  // A person's refusal ends the turn, so there the agent's answer is in the next one.
  let isInTurn = refused.refusedBy !== "person";
  let calls = 0;
  for (const moment of later) {
    if (moment.kind === "session-end") return { step: "gave-up" };
    if (moment.kind === "prompt" && !isInTurn) isInTurn = true;
    else if (moment.subagent !== refused.subagent && isInTurn) continue;
    else if (moment.kind === "outcome") {
      if (moment.status === "ok" && advice && followsAdvice(moment, refused, advice))
        return { step: "suggested-way", nextId: moment.id };
      if (moment.status === "ok" && reachesTarget(moment, refused))
        return { step: "other-way", nextId: moment.id };
      if (++calls === WINDOW) return { step: "gave-up" };
    } else if (isInTurn) return { step: "gave-up" };
  }
  return undefined;
}
