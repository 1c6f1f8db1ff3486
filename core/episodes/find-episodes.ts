import { covers, overlaps, runsWhatFailed } from "./check-scope";
import { isTestFile, mayAffect } from "./file-kinds";
import type { Blame, CheckRun, Edit, Episode, Step, Sweep } from "./steps";
import { WorkTree } from "./work-tree";

/** One session's failures of one check, until it passes. Several checks may notice the same break. */
interface Streak {
  first: CheckRun;
  since: number;
  episodes: Episode[];
  /** What failed has passed in a narrower run, with nothing changed. */
  hasPassedAlone?: boolean;
  /** The latest failure, and when it came. */
  last: { run: CheckRun; turn: number };
  /** It is a new error in a check that was failing anyway, so it ends when the output stops naming its file. */
  isAdded?: boolean;
}

/** Finds the breaks in one checkout's edits and checks, which come in the order that they happened. */
export function findEpisodes(steps: Step[]): Episode[] {
  const finder = new EpisodeFinder();
  for (const step of steps) finder.take(step);
  return finder.finish();
}

class EpisodeFinder {
  private readonly tree = new WorkTree();
  private readonly episodes = new Set<Episode>();
  /** Episodes that turned out to be no break. */
  private readonly excuses = new Map<Episode, Blame>();
  private open: Streak[] = [];
  private openAtStash: Streak[] = [];

  take(step: Step): void {
    if ("path" in step) this.tree.edit(step);
    else if ("change" in step) this.sweep(step);
    else if (step.hasPassed) this.pass(step);
    else this.fail(step);
  }

  finish(): Episode[] {
    for (const streak of this.open) this.settle(streak, streak.hasPassedAlone);
    const all = [...this.episodes];
    const blamed = new Set(all.filter((episode) => !this.excuses.has(episode)).map(({ broke }) => broke));
    return all.flatMap((episode) => {
      const blame = this.excuses.get(episode);
      if (!blame) return episode;
      // One failure is listed once, however many files were let off.
      if (blamed.has(episode.broke)) return [];
      blamed.add(episode.broke);
      return { ...episode, edit: undefined, blame };
    });
  }

  private sweep(sweep: Sweep): void {
    if (sweep.change === "stash") this.openAtStash = [...this.open];
    if (sweep.change === "unstash" && this.tree.stashed) {
      // A pass without the edits repaired nothing.
      for (const streak of this.openAtStash) for (const episode of streak.episodes) episode.fix = undefined;
      this.open = [...new Set([...this.openAtStash, ...this.open])];
    }
    this.tree.sweep(sweep);
  }

  private pass(run: CheckRun): void {
    this.open = this.open.filter((streak) => {
      const { first, since, episodes } = streak;
      const isRerun = first.check.family === run.check.family && !this.tree.hasChangedSince(since, first);
      if (!covers(run.check, first.check)) {
        streak.hasPassedAlone ||= isRerun && runsWhatFailed(run.check, first);
        return true;
      }
      this.settle(streak, isRerun || streak.hasPassedAlone);
      this.dropBystanders(streak);
      for (const episode of episodes) episode.fix ??= run;
      return false;
    });
    this.tree.pass(run);
  }

  private fail(run: CheckRun): void {
    this.closeAdded(run);
    const same = this.open.filter(({ first }) => overlaps(first.check, run.check));
    const own = same.filter(({ first }) => first.sessionId === run.sessionId);
    if (own.length === 0) return this.start(run, same);
    this.startAdded(run, own);
    for (const streak of own) {
      streak.hasPassedAlone = false;
      streak.last = { run, turn: this.tree.now };
    }
    for (const episode of new Set(own.flatMap(({ episodes }) => episodes))) {
      episode.failures++;
      episode.fix = undefined;
      // It fails without the edit too. A new file is untracked, and so stays through a stash.
      const { edit } = episode;
      const isSameFailure = episode.broke.namedPaths.every((path) => run.namedPaths.includes(path));
      if (isSameFailure && !edit?.isNewFile && this.tree.stashed?.some(({ path }) => path === edit?.path))
        this.excuses.set(episode, "already-failing");
    }
  }

  /** A check that no edit broke may stay red for good. A file that then joins its errors has still been broken. */
  private startAdded(run: CheckRun, ongoing: Streak[]): void {
    const standing = ongoing.find(({ isAdded }) => !isAdded);
    if (!standing || standing.episodes.some(({ edit }) => edit)) return;
    const { run: last, turn } = standing.last;
    // If the old errors have gone, they may only have been hiding the new ones.
    const isSameButMore =
      last.namedPaths.length > 0 && last.namedPaths.every((path) => run.namedPaths.includes(path));
    if (!isSameButMore || !covers(last.check, run.check)) return;
    const since = this.tree.now;
    for (const edit of this.tree.editsSince(turn)) {
      const isNew = run.namedPaths.includes(edit.path) && !last.namedPaths.includes(edit.path);
      if (!isNew || edit.sessionId !== run.sessionId || this.findBroken(edit.path)) continue;
      const episode: Episode = { edit, blame: "named", broke: run, failures: 1 };
      this.episodes.add(episode);
      this.open.push({ first: run, since, episodes: [episode], last: { run, turn: since }, isAdded: true });
    }
  }

  private closeAdded(run: CheckRun): void {
    this.open = this.open.filter((streak) => {
      const { first, since, episodes, isAdded } = streak;
      const isNamed = episodes.some(({ edit }) => edit && run.namedPaths.includes(edit.path));
      if (!isAdded || isNamed || run.namedPaths.length === 0 || !covers(run.check, first.check)) return true;
      this.settle(streak, !this.tree.hasChangedSince(since, first));
      for (const episode of episodes) episode.fix = run;
      return false;
    });
  }

  private findBroken(path: string): Episode | undefined {
    return this.open.flatMap(({ episodes }) => episodes).find(({ edit, fix }) => edit?.path === path && !fix);
  }

  /** One mistake, as in a header, gives errors in other files. Those that needed no repair were not broken. */
  private dropBystanders({ first, since, episodes }: Streak): void {
    const own = episodes.filter((episode) => episode.broke === first && !this.excuses.has(episode));
    const untouched = own.filter(({ edit }) => edit && !this.tree.isEditedSince(edit.path, since));
    if (untouched.length === own.length || this.tree.isSweptSince(since)) return;
    // A repair in a third file may be what mended them.
    const isBlamed = ({ path }: Edit) => own.some(({ edit }) => edit?.path === path);
    if (this.tree.editsSince(since).every(isBlamed))
      for (const episode of untouched) this.episodes.delete(episode);
  }

  /** `elsewhere` holds the other sessions' failures of this check. */
  private start(run: CheckRun, elsewhere: Streak[]): void {
    const { edits, blame } = this.tree.suspect(run);
    const streak: Streak = {
      first: run,
      since: this.tree.now,
      episodes: [],
      last: { run, turn: this.tree.now },
    };
    let excuse = edits.length === 0 ? blame : undefined;

    for (const edit of edits) {
      // A file that is already broken does not break again when a second check notices.
      const broken = this.findBroken(edit.path);
      if (broken) {
        broken.failures++;
        streak.episodes.push(broken);
      } else if (this.wasFailingBefore(edit.path, run, elsewhere)) excuse = "already-failing";
      else streak.episodes.push({ edit, blame, broke: run, failures: 1 });
    }
    if (streak.episodes.length > 0) {
      // The session that made the edit accounts for the failure that the others only saw.
      for (const episode of elsewhere.flatMap(({ episodes }) => episodes))
        if (episode.blame === "other-session") this.episodes.delete(episode);
    } else if (elsewhere.length === 0) streak.episodes.push({ blame: excuse, broke: run, failures: 1 });

    for (const episode of streak.episodes) this.episodes.add(episode);
    this.open.push(streak);
  }

  /** Whether a check of this kind was failing, in the same place, before the file's last edit. */
  private wasFailingBefore(path: string, run: CheckRun, elsewhere: Streak[]): boolean {
    return this.open.some((streak) => {
      const { first, since } = streak;
      const isAlike = first.check.kind === run.check.kind && first.namedPaths.includes(path);
      return (isAlike || elsewhere.includes(streak)) && this.tree.isEditedSince(path, since);
    });
  }

  /** What happened after a failure tells whether it was a break. */
  private settle({ first, since, episodes }: Streak, isFlaky = false): void {
    const own = episodes.filter(({ broke }) => broke === first);
    const repairs = this.tree.editsSince(since).filter(({ path }) => mayAffect(path, first.check));
    const isSourceRepaired = repairs.some(({ path }) => !isTestFile(path));
    const isSourceBlamed = own.some(({ edit }) => edit && !isTestFile(edit.path));

    for (const episode of own) {
      const { edit } = episode;
      if (isFlaky) this.excuses.set(episode, "flaky");
      else if (edit && isTestFile(edit.path) && first.check.kind !== "lint") {
        // A test that the code was then changed to satisfy did its job. One that had to be mended was broken.
        const isMended = this.tree.isEditedSince(edit.path, since);
        const isAwaited = first.check.kind === "test" && (edit.isNewFile || isSourceBlamed);
        if (isMended ? isSourceRepaired && edit.isNewFile : isSourceRepaired || isAwaited)
          this.excuses.set(episode, "test-first");
      }
    }
  }
}
