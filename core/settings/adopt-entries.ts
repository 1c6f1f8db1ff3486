import { type Policy, POLICY_LIMITS, type PolicyRule, type RuleMatchers } from "../policy";
import { readRule } from "../policy/read-policy";
import { compilePermissions, type NativePermission } from "./compile-settings";
import { formatNativeEntry, listNativeEntries, ONE_NAME } from "./native-entry";

function readPath(path: string): string | string[] {
  if (path.startsWith("/")) return path.slice(1);
  const relative = path.replace(/^\.\//, "");
  return ONE_NAME.test(relative) && !/^(?:~|\*\*)/.test(relative) ? [relative, `*/**/${relative}`] : relative;
}

/** An entry of a project's settings in our own syntax, unless a rule cannot say the same. */
function readEntry(entry: string): RuleMatchers | undefined {
  // Braces are plain text natively.
  if (/[{}]/.test(entry)) return undefined;
  const [, tool, pattern] = /^(\w+)\((.+)\)$/.exec(entry) ?? [];
  if (pattern === undefined || pattern === "*") return { tool: tool ?? entry };
  if (tool === "Bash") return { command: pattern.replace(/:\*$/, " *") };
  if (tool === "Read") return { read: readPath(pattern) };
  return tool === "Edit" ? { write: readPath(pattern) } : undefined;
}

/** Our spellings of what an entry stops: `Bash(npm publish *)` for `Bash(npm publish:*)`. */
export function respellEntry(entry: string): string[] {
  return listNativeEntries(readEntry(entry) ?? {}).map((native) => formatNativeEntry(native));
}

export type TeamEntry = Omit<NativePermission, "rule">;

interface Adoption {
  adopted: (TeamEntry & { rule: PolicyRule })[];
  /** The entries that no rule can stand for. */
  skipped: TeamEntry[];
}

/** A rule for each of a team's own entries that the policy does not yet have. */
export function adoptEntries(policy: Policy, entries: TeamEntry[]): Adoption {
  const adoption: Adoption = { adopted: [], skipped: [] };
  const ids = new Set(policy.rules.map(({ id }) => id));
  // At any stage, so that a rule which was adopted and then demoted is not offered again.
  const rules = policy.rules.map((rule) => (isAdopted(rule) ? { ...rule, stage: "block" as const } : rule));
  const covered = new Set(compilePermissions({ ...policy, rules }).map(({ list, entry }) => list + entry));
  // A `!` entry takes paths back out of the ones before it.
  const negated = entries
    .filter(({ entry }) => entry.includes("(!"))
    .map(({ list, entry }) => list + entry.split("(")[0]);

  for (const { list, entry } of entries) {
    const spellings = respellEntry(entry);
    const isCovered = (spelling: string) => covered.has(`deny${spelling}`) || covered.has(list + spelling);
    if (spellings.length > 0 && spellings.every(isCovered)) continue;
    const rule = readRule({
      id: nameRule(entry, ids),
      stage: list === "deny" ? "block" : "ask",
      ...readEntry(entry),
    });
    if (spellings.length === 0 || typeof rule === "string" || negated.includes(list + entry.split("(")[0])) {
      adoption.skipped.push({ list, entry });
      continue;
    }
    ids.add(rule.id);
    for (const spelling of spellings) covered.add(list + spelling);
    adoption.adopted.push({ list, entry, rule });
  }
  return adoption;
}

const PREFIX = "native-";

const isAdopted = ({ id }: PolicyRule) => id.startsWith(PREFIX);

function nameRule(entry: string, taken: Set<string>): string {
  const words = entry
    .replace(/^Bash\(/, "")
    .toLowerCase()
    .match(/[a-z0-9]+/g) ?? ["entry"];
  const stem = PREFIX + words.join("-").slice(0, POLICY_LIMITS.id / 2);
  let id = stem;
  for (let count = 2; taken.has(id); count++) id = `${stem}-${count}`;
  return id;
}
