import type { Place } from "@/core/paths";
import { attempt } from "../errors";
import { listFolder, realPath, statOf } from "../machine/files";
import { HOME, PRIVATE_FOLDER } from "../machine/private-folder";
import { type Checkout, findCheckout } from "./checkout";

/** The checkout that a call runs in: the project's own, unless the agent has entered another worktree of it. */
export function checkoutAt(
  cwd: string,
  { root, checkout }: { root: string; checkout: Checkout | undefined },
): Checkout | undefined {
  const here = cwd === root ? checkout : findCheckout(cwd);
  return here && here.commonFolder === checkout?.commonFolder ? here : checkout;
}

export function placeAt(cwd: string, root: string, tmpdir: string | undefined): Place {
  return {
    root,
    cwd,
    home: HOME,
    tmpdir: tmpdir || undefined,
    stateDir: PRIVATE_FOLDER,
    realpath: (path) => (statOf(path) ? realPath(path) : undefined),
    kindOf: (path) => {
      const stats = statOf(path);
      return stats && (stats.isDirectory() ? "folder" : "file");
    },
    listFolder: (path) => attempt(() => listFolder(path)),
  };
}
