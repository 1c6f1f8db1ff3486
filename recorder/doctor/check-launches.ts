import { attempt } from "../errors";
import { isOwnCopyDifferent, OWN_LAUNCHER } from "../install/own-copy";
import { hasUserScope } from "../install/user-scope";
import { realPath, statOf } from "../machine/files";
import { findLogin } from "../machine/logins";
import { nodeCommand, OWN_BUNDLE, ownCommand } from "../machine/own-command";
import { findCheckout } from "../project/checkout";
import { runGit } from "../project/git";
import { installPaths } from "../project/install-paths";
import type { Project } from "../project/project";
import { type ClientSettings, isOurs } from "./client-settings";
import { fault, type Finding, found, warning } from "./finding";

const SETTINGS_FILE = ".claude/settings.json";
const RECORDER_FILES = ["hook", "hookline.mjs", "policy.json"].map((name) => `.claude/hookline/${name}`);

/** Whether launches anywhere but at the project's root are guarded: in a subfolder, or in a worktree. */
export function checkLaunches(project: Project, settings: ClientSettings): Finding[] {
  const { root, origin } = project;
  const here = realPath(process.cwd());
  const isCovered =
    (findLogin(origin) !== undefined || hasUserScope(root)) &&
    settings.listOurs("person").length > 0 &&
    [OWN_LAUNCHER, OWN_BUNDLE].every((path) => statOf(path));
  // A worktree without a policy has been given the main checkout's project.
  const isBareWorktree = findCheckout(here)?.root !== project.checkout?.root;
  const login = `${ownCommand()} login${origin ? "" : " URL"}`;
  return found(
    isBareWorktree
      ? (isCovered ? warning : fault)(
          "uncommitted",
          `This worktree lacks Hookline's files, so ${isCovered ? "native permissions do not apply" : "no rule runs"} in it. Commit .claude/settings.json and .claude/hookline/ in ${root}, and merge that here.`,
        )
      : checkCommitted(project, settings),
    !isCovered &&
      (here !== root && !isBareWorktree
        ? fault(
            "subfolder",
            `Claude Code ignores the repository's settings when launched in this subfolder, so no rule runs. Launch it in ${root}, or run: ${login}`,
          )
        : findLogin(origin, "") &&
          warning("subfolder", `Launches in a subfolder are not covered. Run: ${login}`)),
    // The link runs the copy itself, whose `init` would put that build into the repository.
    isOwnCopyDifferent(root) &&
      warning(
        "own-copy-differs",
        `Your own copy of the recorder, for subfolder launches, differs from this repository's. Run: ${nodeCommand(installPaths(root).bundle)} init`,
      ),
  );
}

/** A worktree gets only what is committed. */
function checkCommitted({ root, checkout }: Project, settings: ClientSettings): Finding | undefined {
  const isShared = settings.files.some(({ scope, handlers }) => scope === "project" && handlers.some(isOurs));
  if (checkout?.root !== root || !isShared) return undefined;
  // Settings that were committed before the install do not hold its entries.
  const missing = attempt(() => {
    const listed = runGit(checkout, "ls-tree", "--name-only", "HEAD", "--", ...RECORDER_FILES);
    const hooked = runGit(checkout, "grep", "-l", "hookline/hook", "HEAD", "--", SETTINGS_FILE);
    return [
      ...(hooked.length > 0 ? [] : [SETTINGS_FILE]),
      ...RECORDER_FILES.filter((path) => !listed.includes(path)),
    ];
  });
  if (!missing?.length) return undefined;
  return warning(
    "uncommitted",
    `Teammates and new worktrees get only what is committed. Commit ${missing.join(", ")}.`,
  );
}
