import { basename } from "node:path";
import { statOf } from "../machine/files";
import { installPaths } from "../project/install-paths";
import type { ClientSettings } from "./client-settings";
import type { Problem } from "./finding";

interface Stopper {
  problem: Problem;
  /** For the dashboard, so it holds nothing from the machine's files, and no path. */
  summary: string;
  /** For the person at the machine. */
  advice: string;
}

/** What keeps Claude Code from running the hook in a checkout. No event can tell of these, since there is none. */
export function findStoppers(root: string, settings: ClientSettings, hookline: string): Stopper[] {
  const { bundle, launcher } = installPaths(root);
  const missing = [launcher, bundle].find((path) => !statOf(path));
  const disabler = settings.findSwitchedOn("disableAllHooks");
  const restrictor = settings.findSwitchedOn("allowManagedHooksOnly");
  const unheard = settings.listUnheard();
  const voided = settings.listVoid();
  const stoppers: (Stopper | false | "" | undefined)[] = [
    missing && {
      problem: "recorder-missing",
      summary: `.claude/hookline/${basename(missing)} is missing, so no rule runs.`,
      advice: `Run: ${hookline} init`,
    },
    ...voided.map(({ scope, path, voiding }): Stopper => ({
      problem: "settings-void",
      summary: `Claude Code ignores the ${scope} settings file whole, hooks and permissions included.`,
      advice: `Mend ${path}: ${voiding.join("; ")}.`,
    })),
    disabler && {
      problem: "hooks-disabled",
      summary: `"disableAllHooks" in the ${disabler.scope} settings turns every hook off.`,
      advice: `Remove it from ${disabler.path}.`,
    },
    restrictor && {
      problem: "managed-only",
      summary: `"allowManagedHooksOnly" keeps the repository's hooks from running.`,
      advice: `Ask your administrator to remove it from ${restrictor.path}. Until then nothing is recorded, and only the dashboard's managed export can apply rules.`,
    },
    // Until a void file is mended, there is no telling whether it has the entries.
    voided.length === 0 &&
      unheard.length > 0 && {
        problem: "not-subscribed",
        summary: `No settings file runs the hook on ${unheard.length > 4 ? `${unheard.length} events` : `every ${unheard.join(", ")}`}.`,
        advice: `An entry is missing, or has a matcher, "if", "args" or "async". Run: ${hookline} init`,
      },
  ];
  return stoppers.filter((stopper) => typeof stopper === "object");
}
