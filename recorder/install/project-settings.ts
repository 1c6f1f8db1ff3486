import { join } from "node:path";
import * as v from "valibot";
import type { Policy } from "@/core/policy";
import {
  compileSettings,
  GATE_EVENTS,
  listMissing,
  mergeSettings,
  PERMISSION_LISTS,
  type PermissionList,
  respellEntry,
  type Settings,
  type TeamEntry,
  withGates,
} from "@/core/settings";
import { readJson, remove, writeShared } from "../machine/files";
import { installPaths } from "../project/install-paths";
import { findOwners } from "./entry-history";
import { SettingsFile } from "./settings-file";

export const SCOPES = ["project", "local", "user"] as const;
export type Scope = (typeof SCOPES)[number];

const listSchema = v.optional(v.array(v.string()), () => []);
const entriesSchema = v.object({ deny: listSchema, ask: listSchema, allow: listSchema });

/** What we did to a settings file. The project's record is committed, so that any teammate can undo it. */
const recordSchema = v.object({
  scope: v.picklist(SCOPES),
  /** The native entries that we added, and those that were someone else's when we last looked. */
  ours: entriesSchema,
  theirs: entriesSchema,
  emptied: v.record(v.string(), v.pipe(v.string(), v.regex(/^[\s[\]{}]*$/))),
});

export interface EntryChanges {
  /** Each with its list first: `deny Bash(git push -f *)`. */
  added: string[];
  removed: string[];
  /** The team's entries that outlast their rule. */
  kept: TeamEntry[];
}

/** Hookline's part of a repository's settings. With `user` scope the hooks are the person's own entry. */
export class ProjectSettings {
  readonly file: SettingsFile;
  private readonly recordPath: string;
  private readonly record: v.InferOutput<typeof recordSchema>;

  constructor(
    private readonly root: string,
    readonly scope: Scope,
  ) {
    const suffix = scope === "project" ? "" : ".local";
    this.recordPath = recordPathOf(root, suffix);
    const none = () => ({ deny: [], ask: [], allow: [] });
    this.record = {
      ours: none(),
      theirs: none(),
      emptied: {},
      ...readJson(this.recordPath, recordSchema),
      scope,
    };
    this.file = new SettingsFile(join(root, ".claude", `settings${suffix}.json`), this.record.emptied);
  }

  /** Each install in a repository: by its record, or by its hooks where the export was pasted by hand. */
  static findAll(root: string): ProjectSettings[] {
    return ["", ".local"].flatMap((suffix) => {
      const recorded = readJson(recordPathOf(root, suffix), recordSchema)?.scope;
      const settings = new ProjectSettings(
        root,
        suffix ? (recorded === "user" ? "user" : "local") : "project",
      );
      return recorded || settings.file.listHookedEvents().length > 0 ? [settings] : [];
    });
  }

  /** Brings the hooks and native entries from one policy to the next. */
  apply(previous: Policy | undefined, next: Policy): EntryChanges {
    const before = this.listEntries();
    const settings = compileSettings(next);
    this.merge(previous, { ...settings, hooks: this.compileHooks(next) });
    writeShared(this.recordPath, `${JSON.stringify(this.record, null, 2)}\n`);
    const kept = RULE_LISTS.flatMap((list) => {
      const dropped = entriesOf(previous, list).filter(
        (entry) => !settings.permissions?.[list]?.includes(entry),
      );
      return this.record.theirs[list]
        .filter((entry) => respellEntry(entry).some((spelling) => dropped.includes(spelling)))
        .map((entry) => ({ list, entry }));
    });
    const after = this.listEntries();
    return {
      added: after.filter((entry) => !before.includes(entry)),
      removed: before.filter((entry) => !after.includes(entry)),
      kept,
    };
  }

  uninstall(policy: Policy | undefined): void {
    this.merge(policy, { hooks: {} });
    remove(this.recordPath);
  }

  /** Whether the hooks lack the time, the status lines or the prompts of the policy's gates. */
  isBehindGates(policy: Policy): boolean {
    const hooks = this.compileHooks(policy);
    return (
      (policy.gates !== undefined || this.file.hasPromptGates()) &&
      GATE_EVENTS.some((event) => !this.file.hasHooks(event, hooks[event]))
    );
  }

  listMissingEntries(policy: Policy): string[] {
    return nameEntries((list) => listMissing(this.file.listPermissions(list), entriesOf(policy, list), list));
  }

  /** The entries that we added, and that the policy no longer compiles to. */
  listStaleEntries(policy: Policy): string[] {
    return nameEntries((list) => {
      const wanted = entriesOf(policy, list);
      const staying = [...wanted, ...this.findTheirs(list, wanted, wanted)];
      return this.file.listPermissions(list).filter((entry) => !staying.includes(entry));
    });
  }

  /** The `deny` and `ask` entries that we did not add. */
  listTeamEntries(policy: Policy | undefined): TeamEntry[] {
    return RULE_LISTS.flatMap((list) =>
      this.findTheirs(list, entriesOf(policy, list), []).map((entry) => ({ list, entry })),
    );
  }

  private compileHooks(policy: Policy): Settings["hooks"] {
    return this.scope === "user" ? withGates({}, policy) : compileSettings(policy).hooks;
  }

  private listEntries(): string[] {
    return nameEntries((list) => this.file.listPermissions(list));
  }

  private merge(previous: Policy | undefined, settings: Settings): void {
    const { file, record } = this;
    const listOurs = (list: PermissionList) =>
      file.listPermissions(list).filter((entry) => !record.theirs[list].includes(entry));
    for (const list of PERMISSION_LISTS) {
      record.theirs[list] = this.findTheirs(
        list,
        entriesOf(previous, list),
        settings.permissions?.[list] ?? [],
      );
      record.ours[list] = listOurs(list);
    }
    mergeSettings(file, settings, record.ours);
    for (const list of PERMISSION_LISTS) {
      const held = listOurs(list);
      record.ours[list] = settings.permissions?.[list]?.filter((entry) => held.includes(entry)) ?? [];
    }
    file.save();
  }

  /** An entry that the record lacks was either written by the team or pasted from the export. */
  private findTheirs(list: PermissionList, previous: string[], wanted: string[]): string[] {
    const { file, record } = this;
    const present = file.listPermissions(list);
    const others = present.filter((entry) => !record.ours[list].includes(entry));
    // A pasted export brings our hooks along.
    if (file.listHookedEvents().length === 0) return others;
    const unknown = others.filter((entry) => !record.theirs[list].includes(entry));
    const owners = findOwners(this.root, list, this.scope === "project" ? unknown : []);
    // Until it is committed, a paste shows by coming with the policy that compiles to it, or all at once.
    const isSnippetPasted = wanted.length > 1 && wanted.every((entry) => present.includes(entry));
    const isPasted = (entry: string) =>
      owners.has(entry)
        ? owners.get(entry) === "ours"
        : previous.includes(entry) || (isSnippetPasted && wanted.includes(entry));
    return others.filter((entry) => !unknown.includes(entry) || !isPasted(entry));
  }
}

export const RULE_LISTS = ["deny", "ask"] as const;

function nameEntries(select: (list: PermissionList) => string[]): string[] {
  return PERMISSION_LISTS.flatMap((list) => select(list).map((entry) => `${list} ${entry}`));
}

function recordPathOf(root: string, suffix: string): string {
  return join(installPaths(root).folder, `installed${suffix}.json`);
}

function entriesOf(policy: Policy | undefined, list: PermissionList): string[] {
  return (policy && compileSettings(policy).permissions?.[list]) ?? [];
}
