import { relative } from "node:path";
import type { Call } from "@/core/calls";
import { compileWildcard, escapePattern } from "@/core/paths";
import { compilePolicy, judge } from "@/core/policy";
import { adoptEntries, type TeamEntry } from "@/core/settings";
import type { Command } from "@/core/shell";
import { attempt } from "../errors";
import { ProjectSettings, RULE_LISTS } from "../install/project-settings";

export type NativeMatch = TeamEntry & { file: string };

/** The `deny` and `ask` entries of a repository's settings that stop a call, whoever added them. Denials first. */
export function findNativeMatches(root: string, call: Call): NativeMatch[] {
  const files = (["project", "local"] as const).flatMap(
    (scope) => attempt(() => new ProjectSettings(root, scope).file) ?? [],
  );
  return RULE_LISTS.flatMap((list) =>
    files.flatMap((file) =>
      file
        .listPermissions(list)
        .filter((entry) => stops({ list, entry }, call))
        .map((entry) => ({ list, entry, file: relative(root, file.path) })),
    ),
  );
}

/** Claude Code looks through these wrappers, but not into scripts. */
function isInSight(parent: Command | undefined): boolean {
  return !parent || (["env", "timeout"].includes(parent.program) && isInSight(parent.parent));
}

/** Claude Code compares a command's text as it is spelled, so a rule would claim too much. */
function stops(native: TeamEntry, call: Call): boolean {
  const pattern = /^Bash\((.+)\)$/.exec(native.entry)?.[1]?.replace(/:\*$/, " *");
  if (pattern !== undefined) {
    const matchers = [pattern, pattern.replace(/ \*$/, "")].map((form) =>
      compileWildcard(form.split("*").map(escapePattern).join("*")),
    );
    return call.commands.some(
      ({ argv, parent }) => isInSight(parent) && matchers.some((matches) => matches(argv.join(" "))),
    );
  }
  const rules = adoptEntries({ format: 1, rules: [] }, [native]).adopted.map(({ rule }) => rule);
  const touches = call.touches.filter(({ command }) => !command?.parent && !command?.script);
  return judge(compilePolicy({ format: 1, rules }), { ...call, touches }).stage !== "off";
}
