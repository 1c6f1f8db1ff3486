import { isInRepo } from "../paths";
import { runsWhatFailed } from "./check-scope";
import { isTestOf, mayAffect } from "./file-kinds";
import type { Blame, Check, CheckRun, Edit, Sweep } from "./steps";

interface Suspicion {
  edits: Edit[];
  blame?: Blame;
}

/** What has changed in a checkout, and when each check last passed. Times are turns of its own clock. */
export class WorkTree {
  now = 0;
  /** The edits that `git stash` has put aside, for as long as nothing else is edited. */
  stashed: Edit[] | undefined;
  private shelves: Edit[][] = [];
  private edits = new Map<string, { edit: Edit; turn: number }>();
  private passes = new Map<string, { check: Check; turn: number }>();
  private sweptAt = -1;
  private updatedAt = -1;

  edit(edit: Edit): void {
    // A file outside the repository, such as a scratch script, is no part of what its checks check.
    if (!isInRepo(edit.path)) return;
    const earlier = this.edits.get(edit.path);
    // A file is new until some check has passed with it.
    const isStillNew =
      !!earlier?.edit.isNewFile &&
      ![...this.passes.values()].some(({ check, turn }) => check.kind === "test" && turn > earlier.turn);
    this.edits.set(edit.path, { edit: isStillNew ? { ...edit, isNewFile: true } : edit, turn: ++this.now });
    this.stashed = undefined;
  }

  sweep({ change }: Sweep): void {
    this.sweptAt = ++this.now;
    if (change === "update") this.updatedAt = this.now;
    if (change === "stash") {
      this.stashed = this.editsSince(-1);
      this.shelves.push(this.stashed);
    }
    if (change === "stash" || change === "discard") this.edits.clear();
    if (change === "unstash") {
      const shelf = this.shelves.pop();
      // Work that was stashed before the session began is not known.
      if (!shelf) this.updatedAt = this.now;
      for (const edit of shelf ?? []) this.edit(edit);
      this.stashed = undefined;
    }
  }

  pass({ check }: CheckRun): void {
    this.passes.set(JSON.stringify(check), { check, turn: ++this.now });
  }

  editsSince(since: number): Edit[] {
    return [...this.edits.values()].filter(({ turn }) => turn > since).map(({ edit }) => edit);
  }

  isEditedSince(path: string, since: number): boolean {
    return (this.edits.get(path)?.turn ?? -1) > since;
  }

  isSweptSince(since: number): boolean {
    return this.sweptAt > since;
  }

  hasChangedSince(since: number, { check, namedPaths }: CheckRun): boolean {
    return (
      this.isSweptSince(since) ||
      this.editsSince(since).some(({ path }) => mayAffect(path, check) || namedPaths.includes(path))
    );
  }

  /** The edits that explain a check's first failure. Only the failing session's own can. */
  suspect(failure: CheckRun): Suspicion {
    const { check, namedPaths, sessionId } = failure;
    const passes = [...this.passes.values()].filter((pass) => runsWhatFailed(pass.check, failure));
    const passedAt = Math.max(-1, ...passes.map(({ turn }) => turn));
    const edits = this.editsSince(passedAt);
    const isOwn = (edit: Edit) => edit.sessionId === sessionId;

    const named = edits.filter(({ path }) => namedPaths.includes(path));
    if (named.some(isOwn)) return { edits: named.filter(isOwn), blame: "named" };
    if (named.length > 0) return { edits: [], blame: "other-session" };

    const relevant = edits.filter(
      ({ path }) => mayAffect(path, check) && !this.isClearedElsewhere(path, check),
    );
    const tested = relevant.filter(({ path }) => namedPaths.some((test) => isTestOf(test, path)));
    const likeliest = check.kind === "test" && tested.length === 1 ? tested : relevant;
    if (!likeliest.every(isOwn)) return { edits: [], blame: "other-session" };
    // Without a name, only an earlier pass shows that an edit made the difference.
    if (likeliest.length !== 1 || passedAt < 0 || this.updatedAt > passedAt) return { edits: [] };
    return { edits: likeliest, blame: relevant.length === 1 ? "only-edit" : "tested" };
  }

  /** The file lies outside the failing package, and the same check has since passed in its own. */
  private isClearedElsewhere(path: string, failed: Check): boolean {
    const holds = ({ folder }: Check) => path.startsWith(`${folder}/`);
    if (failed.folder === "" || holds(failed)) return false;
    return [...this.passes.values()].some(
      ({ check, turn }) => check.kind === failed.kind && holds(check) && !this.isEditedSince(path, turn),
    );
  }
}
