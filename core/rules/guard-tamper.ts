import type { Touch } from "../calls/call";
import { compileWildcard, type Place } from "../paths";
import { isAmong, readOptions, readSubcommand, textsOf, toolOf, type Command } from "../shell";
import { defineRule, findCommands, findTouches } from "./define-rule";
import { belowStateDir, isTemporary, segmentsOf } from "./known-paths";

export const guardTamper = defineRule({
  id: "guard-tamper",
  meta: {
    title: "Change the guard",
    action: "change Hookline's policy or Claude Code's settings",
    why: "The team's rules and Claude Code's settings are for people to change.",
    instead: "Tell the person what stands in your way, and let them decide.",
  },
  native: {
    write: [
      ".claude/settings.json",
      ".claude/settings.local.json",
      ".claude/hookline/**",
      "~/.claude/settings.json",
    ],
    command: [
      "{hookline,node .claude/hookline/hookline.mjs} {stage,pause,logout,uninstall} *",
      "{hookline,node .claude/hookline/hookline.mjs} pull {--force,--accept-gates} *",
    ],
  },
  find: (call) => [
    ...findTouches(call, (touch) => touch.access === "write" && isGuard(touch, call.place)),
    ...findCommands(call, (command) => usesSwitch(command, call.place) || startsWithoutHooks(command)),
  ],
});

function isGuard(touch: Touch, place: Place): boolean {
  if (belowStateDir(touch, place) !== undefined) return true;
  if (touch.effect === "create" || isTemporary(touch, place)) return false;
  const segments = segmentsOf(touch);
  if (segments.at(-1) === "managed-settings.json") return true;
  const mayBe = (name: string, wanted: string) =>
    name === wanted || (touch.isGlob && compileWildcard(name)(wanted));
  // The last one, because a worktree under `.claude/worktrees` is a project with its own.
  const at = segments.findLastIndex((name) => name.startsWith(".") && mayBe(name, ".claude"));
  if (at < 0) return false;
  const [name, ...deeper] = segments.slice(at + 1).filter((segment) => segment !== "**");
  if (name === undefined || mayBe(name, "hookline")) return true;
  return (
    deeper.length === 0 &&
    (/^settings(?!.*(?:bak|backup|old|orig)).*\.json$/.test(name) ||
      mayBe(name, "settings.json") ||
      mayBe(name, "settings.local.json"))
  );
}

function usesSwitch({ program, args, cwd }: Command, place: Place): boolean {
  if (toolOf(program) !== "hookline") return false;
  const { verb } = readSubcommand("hookline", args);
  const options = readOptions(args);
  if (verb === "pull") return options.has("--force --accept-gates") && !options.has("--check");
  if (verb === "approval") return textsOf(args).includes("on");
  if (verb === "init") return options.has("--preset --server") && mayBeInstalled(cwd, place);
  return isAmong(verb, "stage pause logout uninstall");
}

/** `init` acts on the repository around its folder. Where the disk cannot be seen, that may have a policy. */
function mayBeInstalled(cwd: string, place: Place): boolean {
  if (!place.kindOf?.(cwd) || `${cwd}/`.startsWith(`${place.root}/`)) return true;
  const names = cwd.split("/");
  return names.some((_, index) =>
    place.kindOf?.(`${names.slice(0, index + 1).join("/")}/.claude/hookline/policy.json`),
  );
}

function startsWithoutHooks({ program, args, fileInputs = [] }: Command): boolean {
  if (!isAmong(program, "claude claude-code")) return false;
  const options = readOptions(args, { values: "--settings --setting-sources" });
  const settings = options.has("--settings") ? textsOf([...options.values("--settings"), ...fileInputs]) : [];
  const sources = options.value("--setting-sources")?.text;
  return (
    settings.some((text) => /disableAllHooks\W{0,8}true/.test(text)) ||
    options.has("--bare") ||
    (sources !== undefined && !sources.includes("project"))
  );
}
