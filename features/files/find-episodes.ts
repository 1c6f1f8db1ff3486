import type { Run } from "@/core/events/schema";

type Check = { family: string } & NonNullable<Run["check"]>;

interface Moment {
  id: string;
  at: Date;
  scopeId: number;
}
export type Edit = Moment & { path: string };
export type CheckRun = Moment & { check: Check; hasPassed: boolean; namedPaths: string[] };

export type Blame = "named" | "only-edit";

export interface Episode {
  /** Absent for a failure that no edit explains. */
  cause?: { edit: Edit; blame: Blame };
  broke: CheckRun;
  failures: number;
  fix?: CheckRun;
}

const isWithin = (path: string, folder: string) =>
  folder === "" || `${path}/`.startsWith(`${folder.replace(/\/$/, "")}/`);

/** Whether `wide` runs at least what `narrow` does. */
function covers(wide: Check, narrow: Check): boolean {
  if (wide.family !== narrow.family || wide.folder !== narrow.folder) return false;
  if (wide.selection.length === 0) return true;
  return (
    narrow.selection.length > 0 &&
    narrow.selection.every((test) => wide.selection.some((chosen) => isWithin(test, chosen)))
  );
}

/** Finds the breaks in one session's edits and checks, which come in the order that they happened. */
export function findEpisodes(steps: (Edit | CheckRun)[]): Episode[] {
  const episodes: Episode[] = [];
  let open: Episode[] = [];
  const lastEdits = new Map<string, { edit: Edit; place: number }>();
  const lastPasses = new Map<string, { check: Check; place: number }>();

  for (const [place, step] of steps.entries()) {
    if ("path" in step) {
      lastEdits.set(step.path, { edit: step, place });
    } else if (step.hasPassed) {
      lastPasses.set(JSON.stringify(step.check), { check: step.check, place });
      for (const episode of open) if (covers(step.check, episode.broke.check)) episode.fix = step;
      open = open.filter((episode) => !episode.fix);
    } else {
      const ongoing = open.filter(
        ({ broke }) => covers(broke.check, step.check) || covers(step.check, broke.check),
      );
      const causes = ongoing.length > 0 ? [] : findCauses(step);
      // A file that is already broken does not break again when a second check notices.
      const isAmongCauses = ({ cause }: Episode) => causes.some(({ edit }) => edit.path === cause?.edit.path);
      const continued = [...ongoing, ...open.filter(isAmongCauses)];
      for (const episode of continued) episode.failures++;
      const started: Episode[] = causes
        .filter(({ edit }) => !continued.some(({ cause }) => cause?.edit.path === edit.path))
        .map((cause) => ({ cause, broke: step, failures: 1 }));
      if (continued.length + started.length === 0) started.push({ broke: step, failures: 1 });
      episodes.push(...started);
      open.push(...started);
    }
  }
  return episodes;

  function findCauses({ check, namedPaths }: CheckRun): { edit: Edit; blame: Blame }[] {
    const passes = [...lastPasses.values()].filter((pass) => covers(pass.check, check));
    const passedAt = Math.max(-1, ...passes.map(({ place }) => place));
    const edits = [...lastEdits.values()].filter(({ place }) => place > passedAt).map(({ edit }) => edit);
    const named = edits.filter(({ path }) => namedPaths.includes(path));
    if (named.length > 0) return named.map((edit) => ({ edit, blame: "named" }));
    return passes.length > 0 && edits.length === 1 ? edits.map((edit) => ({ edit, blame: "only-edit" })) : [];
  }
}
