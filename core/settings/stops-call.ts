import type { Call } from "../calls";
import { compileWildcard, escapePattern } from "../paths";
import { compilePolicy, judge } from "../policy";
import type { Command } from "../shell";
import { adoptEntries, type TeamEntry } from "./adopt-entries";

/** Claude Code looks through these wrappers, but not into scripts. */
function isInSight(parent: Command | undefined): boolean {
  return !parent || (["env", "timeout"].includes(parent.program) && isInSight(parent.parent));
}

/** Claude Code compares a command's text as it is spelled, so a rule would claim too much. */
export function stopsCall(native: TeamEntry, call: Call): boolean {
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
