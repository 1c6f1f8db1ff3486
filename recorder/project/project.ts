import { join } from "node:path";
import { realPath, statOf } from "../machine/files";
import { originOf } from "../machine/logins";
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
