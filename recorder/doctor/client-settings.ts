import { join } from "node:path";
import { HOOK_EVENTS, OUR_COMMAND } from "@/core/settings/hooks";
import { type Handler, type LoadedSettings, loadSettings } from "@/core/settings/load-settings";
import { attempt, messageOf } from "../errors";
import { USER_SETTINGS } from "../install/personal-entry";
import { hasUserScope } from "../install/user-scope";
import { listFolder, readText } from "../machine/files";
import { mainRootOf } from "../project/checkout";
import type { Project } from "../project/project";

const MANAGED_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: "/Library/Application Support/ClaudeCode",
  win32: "C:/Program Files/ClaudeCode",
};

export interface ScopeFile extends LoadedSettings {
  scope: "managed" | "local" | "project" | "user";
  path: string;
}

export type CommandHandler = Handler & { type: "command" };

export const isOurs = (handler: Handler): boolean =>
  handler.type === "command" && OUR_COMMAND.test(handler.command);

/** The settings of a launch at a project's root, as Claude Code loads them. */
export class ClientSettings {
  /** The file that takes precedence comes first. */
  readonly files: ScopeFile[];
  private readonly loaded: ScopeFile[];

  constructor(private readonly project: Pick<Project, "root" | "checkout">) {
    const { root, checkout } = project;
    const managed = MANAGED_FOLDERS[process.platform] ?? "/etc/claude-code";
    const dropIns = (attempt(() => listFolder(join(managed, "managed-settings.d"))) ?? [])
      .filter((name) => name.endsWith(".json"))
      .map((name) => `managed-settings.d/${name}`);
    // A worktree also gets the main checkout's local settings.
    const localRoots = new Set([root, checkout?.root === root ? mainRootOf(checkout) : root]);
    this.files = [
      ...[...dropIns.reverse(), "managed-settings.json"].map((name) => load("managed", join(managed, name))),
      ...[...localRoots].map((folder) => load("local", join(folder, ".claude", "settings.local.json"))),
      load("project", join(root, ".claude", "settings.json")),
      load("user", USER_SETTINGS),
    ];
    this.loaded = this.files.filter(({ voiding }) => voiding.length === 0);
  }

  /** The file in which a switch is on, unless one that takes precedence turns it off. */
  findSwitchedOn(key: "disableAllHooks" | "allowManagedHooksOnly"): ScopeFile | undefined {
    const decider = this.loaded.find(
      ({ scope, values }) => values[key] !== undefined && (key === "disableAllHooks" || scope === "managed"),
    );
    return decider?.values[key] ? decider : undefined;
  }

  /** Our handlers in the person's own settings, or in the repository's, that see every call and can answer it. */
  listOurs(owner: "person" | "repository"): CommandHandler[] {
    return this.loaded
      .filter(({ scope }) => scope !== "managed" && (scope === "user") === (owner === "person"))
      .flatMap(({ handlers }) => handlers.filter((handler): handler is CommandHandler => isOurs(handler)))
      .filter((ours) => /^\.?\*?$/.test(ours.matcher ?? "") && !ours.if && !ours.async && !ours.args);
  }

  /** The events that do not reach the recorder. */
  listUnheard(): string[] {
    const ours = [
      ...this.listOurs("repository"),
      ...(hasUserScope(this.project.root) ? this.listOurs("person") : []),
    ];
    return HOOK_EVENTS.filter((event) => !ours.some((handler) => handler.event === event));
  }

  /** The files that are ignored whole. The administrator's follow other rules. */
  listVoid(): ScopeFile[] {
    return this.files.filter(({ scope, voiding }) => scope !== "managed" && voiding.length > 0);
  }
}

function load(scope: ScopeFile["scope"], path: string): ScopeFile {
  try {
    return { scope, path, ...loadSettings(readText(path)) };
  } catch (error) {
    return { scope, path, ...loadSettings(""), voiding: [messageOf(error)] };
  }
}
