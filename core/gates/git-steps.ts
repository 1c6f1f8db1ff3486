import type { Call } from "../calls";
import { readGit } from "../calls/git";
import { resolvePath } from "../paths";

/** One git command of a line. */
export interface GitStep {
  verb: string;
  /** Absolute. It need not exist yet. */
  folder: string;
  /** The arguments of a `git add` that stages what this command would. */
  staging?: string[];
}

/** A line's git commands, without those that only say what they would do. */
export function listGitSteps({ commands, place }: Call): GitStep[] {
  return commands.flatMap((command) => {
    const git = readGit(command);
    // To `commit`, `-n` is `--no-verify`.
    if (!git || git.options.has(`--dry-run --help -h${git.verb === "commit" ? "" : " -n"}`)) return [];
    const { verb, options } = git;
    const step: GitStep = { verb, folder: resolvePath(git.folder?.text ?? ".", place, command.cwd) };
    const paths = ["--", ...options.operands.map(({ text }) => text)];
    const flags = ["-A --all", "-u --update", "-f --force"].filter((names) => options.has(names));
    if (verb === "add") step.staging = [...flags.map((names) => names.slice(0, 2)), ...paths];
    if (verb === "commit" && (options.has("-a --all") || paths.length > 1)) step.staging = ["-u", ...paths];
    return [step];
  });
}
