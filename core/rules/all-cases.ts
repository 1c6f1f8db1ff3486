import { cases as disk } from "./disk.cases";
import { cases as gitDiscard } from "./git-discard.cases";
import { cases as gitForcePush } from "./git-force-push.cases";
import { cases as guardTamper } from "./guard-tamper.cases";
import { cases as infraDestroy } from "./infra-destroy.cases";
import { cases as pipeToShell } from "./pipe-to-shell.cases";
import { cases as protectedWrite } from "./protected-write.cases";
import { cases as recursiveDelete } from "./recursive-delete.cases";
import { cases as secretRead } from "./secret-read.cases";
import { cases as skipChecks } from "./skip-checks.cases";
import { cases as sqlDestructive } from "./sql-destructive.cases";
import type { RuleCases } from "./rule-cases";

/** By rule id. Not exported from the index, so that it stays out of the recorder. */
export const RULE_CASES: Record<string, RuleCases> = {
  "recursive-delete": recursiveDelete,
  "git-force-push": gitForcePush,
  "git-discard": gitDiscard,
  "skip-checks": skipChecks,
  "sql-destructive": sqlDestructive,
  "infra-destroy": infraDestroy,
  disk,
  "pipe-to-shell": pipeToShell,
  "secret-read": secretRead,
  "protected-write": protectedWrite,
  "guard-tamper": guardTamper,
};
