import * as v from "valibot";
import { digest } from "@/core/claude-code";
import { describeForModel, describeForPerson, type Report } from "@/core/gates";
import { type Gate, GATE_LIMITS, listPatterns, triesOf } from "@/core/policy";
import type { GateRunner } from "./gate-runner";
import { isHolding } from "./on-edit";

/** The latest turn that a background task began. */
export const CONTINUED_TURN = "continued-turn";

const stateSchema = v.object({
  /** Each time that the agent was sent back, the gates that did it. */
  rounds: v.array(v.array(v.string())),
  /** The gates that will not hold it again, each with the state of its files when it last ran. */
  settled: v.array(v.tuple([v.string(), v.string()])),
});

/** Decides whether an agent that wants to stop is sent back. A count lasts until the person's next prompt. */
export class Tries {
  private readonly name: string;
  private readonly rounds: string[][];
  private readonly settled: Map<string, string>;
  private readonly round: string[] = [];
  private readonly canCount: boolean;

  constructor(private readonly runner: GateRunner) {
    const { payload, memory } = runner;
    this.name = `tries-${digest(payload.agent_id ?? "")}`;
    const isContinued =
      !payload.agent_id && memory.read(CONTINUED_TURN, v.string()) === (payload.prompt_id ?? "");
    const state = payload.stop_hook_active || isContinued ? memory.read(this.name, stateSchema) : undefined;
    this.rounds = state?.rounds ?? [];
    this.settled = new Map(state?.settled);
    // With a full disk no try would ever be the last.
    this.canCount = this.save() || !payload.stop_hook_active;
  }

  /** Whether running a gate again could tell nobody anything new. */
  isSettled({ id }: Gate, fingerprint: string | undefined): boolean {
    return this.settled.has(id) && this.settled.get(id) === (fingerprint ?? "");
  }

  /** Says what a run means for the agent and the person, and marks a failure that is given up on. */
  weigh(report: Report, fingerprint = ""): void {
    const { gate, run } = report;
    const { words, session } = this.runner;
    const used = this.rounds.filter((ids) => ids.includes(gate.id)).length;
    const hasRoom = this.canCount && this.rounds.length < GATE_LIMITS.tries;
    if (isHolding(report) && hasRoom && used < triesOf(gate)) {
      const demand = gate.review
        ? `Fix the critical ones, then have the ${listPatterns(gate.agent).join(" or ")} subagent review again.`
        : "Fix this before you finish.";
      const count = `Try ${used + 1} of ${triesOf(gate)}.`;
      this.round.push(gate.id);
      words.holds.push(describeForModel(report, `${demand} ${count}`));
      words.notices.push(describeForPerson(report, `The agent was sent back. ${count}`));
      return;
    }
    const wasSettled = this.settled.has(gate.id);
    this.settled.set(gate.id, fingerprint);
    if (isHolding(report)) {
      run.gaveUp = true;
      words.notices.push(
        describeForPerson(
          report,
          `Hookline gave up after ${used} ${used === 1 ? "try" : "tries"}, and it is not fixed.`,
        ),
      );
    } else if (this.runner.isWorthTelling(report)) {
      words.notices.push(describeForPerson(report));
      // Telling the agent costs a step, so it is told once in a turn, and never twice of the same files.
      const subject = `${gate.id} ${this.name} ${fingerprint || this.runner.payload.prompt_id}`;
      if ((wasSettled && used > 0) || !hasRoom || !session.isFirstMention(subject)) return;
      this.round.push(gate.id);
      words.context.push(
        describeForModel(
          report,
          "This does not hold you: fix it if your work caused it, or else tell the person.",
        ),
      );
    }
  }

  /** Ends this stop's round. */
  finish(): void {
    if (this.round.length > 0) this.rounds.push(this.round);
    this.save();
  }

  private save(): boolean {
    return this.runner.memory.write(this.name, { rounds: this.rounds, settled: [...this.settled] });
  }
}
