import type { Call } from "../calls/call";
import type { BuiltinRule, Finding } from "./define-rule";
import { disk } from "./disk";
import { gitDiscard } from "./git-discard";
import { gitForcePush } from "./git-force-push";
import { guardTamper } from "./guard-tamper";
import { infraDestroy } from "./infra-destroy";
import { pipeToShell } from "./pipe-to-shell";
import { protectedWrite } from "./protected-write";
import { recursiveDelete } from "./recursive-delete";
import { secretRead } from "./secret-read";
import { skipChecks } from "./skip-checks";
import { sqlDestructive } from "./sql-destructive";

export type { BuiltinRule, Finding };

export const BUILTINS: readonly BuiltinRule[] = [
  recursiveDelete,
  gitForcePush,
  gitDiscard,
  skipChecks,
  sqlDestructive,
  infraDestroy,
  disk,
  pipeToShell,
  secretRead,
  protectedWrite,
  guardTamper,
];

export const BUILTIN_IDS: readonly string[] = BUILTINS.map(({ id }) => id);

export function findBuiltin(id: string): BuiltinRule | undefined {
  return BUILTINS.find((rule) => rule.id === id);
}

/** The verdict and the stored facts both ask, so each rule looks at a call once. */
const findings = new WeakMap<Call, Map<BuiltinRule, Finding[]>>();

function find(rule: BuiltinRule, call: Call): Finding[] {
  if (!call.storedBuiltins) return rule.find(call);
  if (!call.storedBuiltins.includes(rule.id)) return [];
  // Facts say that the rule matched, not where. Looking again finds the part, unless it was not kept.
  const found = rule.find(call);
  return found.length > 0 ? found : [{ command: call.commands.at(-1), touch: call.touches.at(-1) }];
}

export function runBuiltin(rule: BuiltinRule, call: Call): Finding[] {
  let byRule = findings.get(call);
  if (!byRule) findings.set(call, (byRule = new Map<BuiltinRule, Finding[]>()));
  let found = byRule.get(rule);
  if (!found) byRule.set(rule, (found = find(rule, call)));
  return found;
}
