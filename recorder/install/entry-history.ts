import { parsePolicy } from "@/core/policy";
import { compileSettings, type PermissionList, SettingsDocument } from "@/core/settings";
import { attempt } from "../errors";
import { findCheckout } from "../project/checkout";
import { runGit } from "../project/git";

const SETTINGS = "./.claude/settings.json";
const POLICY = "./.claude/hookline/policy.json";

/** Past this many commits to the settings, an entry is taken to be the team's. */
const MAX_COMMITS = 100;

type Owner = "ours" | "theirs";

/**
 * Who added each entry to the project's settings, by git's history: we did if the policy compiled to it in the
 * commit that brought it. Entries that are not committed get no answer.
 */
export function findOwners(root: string, list: PermissionList, entries: string[]): Map<string, Owner> {
  const owners = new Map<string, Owner>();
  const checkout = findCheckout(root);
  if (!checkout || entries.length === 0) return owners;
  const git = (...args: string[]) => attempt(() => runGit(checkout, ...args)) ?? [];
  const show = (commit: string, path: string) => git("show", `${commit}:${path}`).join("\n");
  const isShallow = git("rev-parse", "--is-shallow-repository")[0] === "true";

  let followed = entries;
  const commits = git("log", `-${MAX_COMMITS}`, "--first-parent", "--format=%H", "--", SETTINGS);
  for (const commit of commits) {
    const present = attempt(() => new SettingsDocument(show(commit, SETTINGS)).listPermissions(list));
    followed = followed.filter((entry) => present?.includes(entry) ?? true);
    if (followed.length === 0) return owners;
    const { policy } = parsePolicy(show(commit, POLICY));
    const compiled = policy && compileSettings(policy).permissions?.[list];
    for (const entry of followed) owners.set(entry, compiled?.includes(entry) ? "ours" : "theirs");
  }
  // These are older than the history that is at hand.
  if (isShallow || commits.length === MAX_COMMITS) for (const entry of followed) owners.set(entry, "theirs");
  return owners;
}
