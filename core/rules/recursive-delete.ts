import type { Touch } from "../calls/call";
import { isInRepo, type Place } from "../paths";
import { ELLIPSIS } from "../shell";
import { defineRule } from "./define-rule";
import { isLockfile, isRegenerable, isTemporary, nameOf } from "./known-paths";

export const recursiveDelete = defineRule({
  id: "recursive-delete",
  meta: {
    title: "Recursive delete",
    action: "delete folders recursively",
    why: "It removes a whole tree, and what git does not hold cannot be brought back.",
    instead: "Remove tracked files with git rm, name each file, or ask the person to delete the folder.",
  },
  // A relative path could be a build folder, depending on the `cd` before it.
  native: { command: ["rm -rf /", "rm -rf ~", "rm -rf ~/"] },
  find: (call) =>
    call.touches
      .filter((touch) => touch.effect === "remove-tree" && !isSafe(touch, call.place))
      .map((touch) => ({ touch, command: touch.command })),
});

/** Files that tools leave behind and make again. */
const LITTER = /\.(?:py[co]|py\[\w+\]|tsbuildinfo)$|^\.(?:ds_store|coverage)$/;

function isSafe(touch: Touch, place: Place): boolean {
  if (touch.isGuess) return false;
  if (isRegenerable(touch) || isTemporary(touch, place)) return true;
  const isInProject = isInRepo(touch.path) && !touch.path.startsWith(ELLIPSIS);
  return isInProject && (LITTER.test(nameOf(touch)) || (isLockfile(touch) && !touch.isGlob));
}
