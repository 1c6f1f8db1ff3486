import { join } from "node:path";
import type { TeamEntry } from "@/core/settings";
import { attempt } from "../errors";
import { SettingsFile } from "../install/settings-file";
import { HOME } from "../machine/private-folder";

/**
 * The `deny` and `ask` entries of the repository's settings and the person's own. The resident process has none
 * of the agent's environment, so it finds Claude Code's folder from `<folder>/projects/<name>/<session>.jsonl`.
 */
export function listNativeEntries(root: string, transcriptPath?: string): TeamEntry[] {
  const personal = transcriptPath
    ? join(transcriptPath, "../../..")
    : process.env.CLAUDE_CONFIG_DIR || join(HOME, ".claude");
  const paths = [
    join(root, ".claude/settings.json"),
    join(root, ".claude/settings.local.json"),
    join(personal, "settings.json"),
  ];
  return paths
    .flatMap((path) => attempt(() => new SettingsFile(path)) ?? [])
    .flatMap((file) =>
      (["deny", "ask"] as const).flatMap((list) =>
        file.listPermissions(list).map((entry) => ({ list, entry })),
      ),
    );
}
