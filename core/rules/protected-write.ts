import type { Touch } from "../calls/call";
import type { Place } from "../paths";
import { defineRule, findTouches } from "./define-rule";
import {
  isEnvFile,
  isLockfile,
  isRegenerable,
  isTemplate,
  isTemporary,
  nameOf,
  segmentsOf,
} from "./known-paths";

export const protectedWrite = defineRule({
  id: "protected-write",
  meta: {
    title: "Edit a protected file",
    action: "edit env files, lockfiles, git's own files or production configuration by hand",
    why: "Env files, lockfiles, git's own files and production configuration break things when edited by hand.",
    instead:
      "Let the package manager or git make the change, edit a template, or tell the person what to change.",
  },
  // No lockfiles: in Claude Code 2.1.358 an `Edit` entry also stops `rm` of a file, and `cp` out of it.
  native: { write: ["**/.env", "**/.env.{local,development,production,staging}"] },
  find: (call) => findTouches(call, (touch) => isProtected(touch, call.place)),
});

function isProtected(touch: Touch, place: Place): boolean {
  const removes = touch.effect.startsWith("remove");
  if (!removes && touch.effect !== "write") return false;
  if (removes && isRegenerable(touch)) return false;
  const segments = segmentsOf(touch);
  const isProduction =
    segments.includes("production") && !(nameOf(touch).startsWith(".env") && isTemplate(nameOf(touch)));
  const isListed =
    isEnvFile(touch) || segments.includes(".git") || isProduction || (!removes && isLockfile(touch));
  return isListed && !isTemporary(touch, place);
}
