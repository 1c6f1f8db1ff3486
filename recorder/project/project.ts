import { join } from "node:path";
import type { Place } from "@/core/paths";
import { attempt } from "../errors";
import { listFolder, realPath, statOf } from "../machine/files";
import { originOf } from "../machine/logins";
import { HOME, PRIVATE_FOLDER } from "../machine/private-folder";
import { type Checkout, findCheckout, findUpwards, mainRootOf } from "./checkout";
import { installPaths } from "./install-paths";
import { type LoadedPolicy, loadPolicy } from "./load-policy";

/** A folder in which Hookline is installed, as a rule a repository's root. */
export interface Project extends LoadedPolicy {
  root: string;
  checkout: Checkout | undefined;
  /** The server that its policy names. */
  origin: string | undefined;
}

export function openProject(folder: string): Project {
  const root = realPath(folder);
  const loaded = loadPolicy(root);
  return { ...loaded, root, checkout: findCheckout(root), origin: originOf(loaded.policy?.server) };
}

/** The nearest install at or above a folder, within its repository. A worktree without one uses the main checkout's. */
export function findProject(start: string): Project | undefined {
  const hasPolicy = (folder: string) => statOf(installPaths(folder).policy) !== undefined;
  const top = findUpwards(start, (folder) => hasPolicy(folder) || statOf(join(folder, ".git")) !== undefined);
  if (top === undefined) return undefined;
  if (hasPolicy(top)) return openProject(top);
  const checkout = findCheckout(top);
  return checkout && hasPolicy(mainRootOf(checkout)) ? openProject(mainRootOf(checkout)) : undefined;
}

/** The checkout that a call runs in: the project's own, unless the agent has entered another worktree of it. */
export function checkoutAt(cwd: string, { root, checkout }: Project): Checkout | undefined {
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
