import { groupBy } from "../group-by";
import { findEpisodes } from "./find-episodes";
import { type Episode, type StepRow, toSteps } from "./steps";

/** Git lets only one work tree have a branch, so this tells a machine's worktrees apart. */
const checkoutOf = ({ tokenId, repoId, branch }: StepRow) => `${tokenId} ${repoId} ${branch}`;

/**
 * One session's episodes. `rows` are its own and any of the same person's other sessions', in any order.
 * Of the others, only what happened in its checkout between its first and last row counts.
 */
export function findSessionEpisodes(sessionId: number, rows: StepRow[]): Episode[] {
  const inOrder = rows.toSorted((a, b) => a.at.getTime() - b.at.getTime() || (a.id < b.id ? -1 : 1));
  const isOwn = (row: StepRow) => row.sessionId === sessionId;
  const during = inOrder.slice(inOrder.findIndex(isOwn), inOrder.findLastIndex(isOwn) + 1);
  const own = during.filter(isOwn);

  // A session may change branch where it is. A subagent on a branch of its own has a worktree.
  const mainBranches = new Set(own.filter((row) => !row.isSubagent).map(({ branch }) => branch));
  const trees = groupBy(own, ({ repoId, branch }) => `${repoId} ${mainBranches.has(branch) ? "" : branch}`);
  return [...trees.values()].flatMap((treeRows) => {
    const checkouts = new Set(treeRows.map(checkoutOf));
    const steps = during.filter((row) => checkouts.has(checkoutOf(row))).flatMap(toSteps);
    return findEpisodes(steps).filter(({ broke }) => broke.sessionId === sessionId);
  });
}
