import type { Call, Touch } from "../calls/call";
import type { RuleMatchers } from "../policy/schema";
import type { Stage } from "../policy/stage";
import { asksForHelp, type Command } from "../shell";

/** The part of a call that a rule matched. An exception excuses one finding at a time. */
export interface Finding {
  command?: Command;
  touch?: Touch;
}

export interface BuiltinRule {
  id: string;
  /** The model is told `why` and `instead`, so neither may name a way round the rule. `action` completes "Do not". */
  meta: { title: string; action: string; why: string; instead: string };
  /** Its stage in the strict preset, if not `block`. */
  strictStage?: Stage;
  /** Patterns for native permissions. Each may match only what the rule itself catches. */
  native: RuleMatchers;
  find(call: Call): Finding[];
}

export function defineRule(rule: BuiltinRule): BuiltinRule {
  return rule;
}

export function findCommands(call: Call, isHarmful: (command: Command) => boolean): Finding[] {
  return call.commands
    .filter((command) => isHarmful(command) && !asksForHelp(command))
    .map((command) => ({ command }));
}

export function findTouches(call: Call, isHarmful: (touch: Touch) => boolean): Finding[] {
  return call.touches.filter(isHarmful).map((touch) => ({ touch }));
}
