import { join } from "node:path";

/** Hookline's files in a repository. */
export function installPaths(root: string) {
  const folder = join(root, ".claude", "hookline");
  return {
    folder,
    policy: join(folder, "policy.json"),
    bundle: join(folder, "hookline.mjs"),
    launcher: join(folder, "hook"),
  };
}
