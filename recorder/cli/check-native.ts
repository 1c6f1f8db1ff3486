import { relative } from "node:path";
import type { Call } from "@/core/calls";
import { stopsCall, type TeamEntry } from "@/core/settings";
import { attempt } from "../errors";
import { ProjectSettings, RULE_LISTS } from "../install/project-settings";

export type NativeMatch = TeamEntry & { file: string };

/** The `deny` and `ask` entries of a repository's settings that stop a call, whoever added them. Denials first. */
export function findNativeMatches(root: string, call: Call): NativeMatch[] {
  const files = (["project", "local"] as const).flatMap(
    (scope) => attempt(() => new ProjectSettings(root, scope).file) ?? [],
  );
  return RULE_LISTS.flatMap((list) =>
    files.flatMap((file) =>
      file
        .listPermissions(list)
        .filter((entry) => stopsCall({ list, entry }, call))
        .map((entry) => ({ list, entry, file: relative(root, file.path) })),
    ),
  );
}
