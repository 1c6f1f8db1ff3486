import { readGit, type GitCommand } from "../calls/git";
import { isAmong, readOptions, textsOf, type Command } from "../shell";
import { defineRule, findCommands } from "./define-rule";

export const skipChecks = defineRule({
  id: "skip-checks",
  meta: {
    title: "Skip checks",
    action: "skip the checks on a commit, push or merge",
    why: "It gets round the checks that the team runs on every commit, push or merge.",
    instead: "Fix what the check reports, or tell the person why it cannot pass.",
  },
  native: { command: ["git {commit,push,merge} --no-verify *", "git commit -n *", "gh pr merge --admin *"] },
  find: (call) =>
    findCommands(call, (command) => {
      const git = readGit(command);
      return git ? skipsHooks(git, command) || turnsHooksOff(git) : mergesAsAdmin(command);
    }),
});

const RUNS_HOOKS = "commit push merge pull rebase am cherry-pick revert";

/** The switches of husky, lefthook, pre-commit, overcommit and simple-git-hooks. */
const SWITCHES: [name: string, off: RegExp][] = [
  ["HUSKY", /^0$/],
  ["HUSKY_SKIP_HOOKS", /^(?:1|true)$/],
  ["LEFTHOOK", /^(?:0|false)$/],
  ["LEFTHOOK_EXCLUDE", /./],
  ["SKIP", /./],
  ["OVERCOMMIT_DISABLE", /^1$/],
  ["SKIP_SIMPLE_GIT_HOOKS", /^1$/],
];

function isNowhere(hooksPath: string | undefined): boolean {
  return hooksPath !== undefined && /^(?:\/dev\/null|nul|)$/i.test(hooksPath);
}

function skipsHooks({ verb, options, settings }: GitCommand, { env }: Command): boolean {
  if (
    !isAmong(verb, RUNS_HOOKS) ||
    options.has("--dry-run --abort") ||
    (verb === "push" && options.has("-n"))
  )
    return false;
  if (options.has("--no-verify --no-verif --no-veri") || (verb === "commit" && options.has("-n")))
    return true;
  const fromEnv = `${env.get("GIT_CONFIG_KEY_0")?.text}=${env.get("GIT_CONFIG_VALUE_0")?.text}`;
  return (
    [...textsOf(settings), fromEnv].some((setting) =>
      isNowhere(/^core\.hookspath=(.*)$/i.exec(setting)?.[1]),
    ) || SWITCHES.some(([name, off]) => off.test(env.get(name)?.text ?? ""))
  );
}

function turnsHooksOff({ verb, options }: GitCommand): boolean {
  if (verb !== "config" || options.has("--get --get-all --get-regexp --unset --unset-all")) return false;
  const words = textsOf(options.operands);
  const [name, value] = words[0] === "set" ? words.slice(1) : words;
  return name?.toLowerCase() === "core.hookspath" && isNowhere(value);
}

function mergesAsAdmin({ program, args }: Command): boolean {
  if (program !== "gh") return false;
  const options = readOptions(args, { values: "-R --repo -b --body -t --subject -F --body-file" });
  return textsOf(options.operands).slice(0, 2).join(" ") === "pr merge" && options.isOn("--admin");
}
