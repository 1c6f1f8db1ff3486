import { join } from "node:path";
import * as v from "valibot";
import type { Policy } from "@/core/policy";
import { compileHooks, compilePermissions } from "@/core/settings";
import { readJson, remove, writeShared } from "../machine/files";
import { installPaths } from "../project/install-paths";
import { PERMISSION_LISTS, type PermissionList, SettingsFile } from "./settings-file";

export const SCOPES = ["project", "local", "user"] as const;
export type Scope = (typeof SCOPES)[number];

const entriesSchema = v.object({ deny: v.array(v.string()), ask: v.array(v.string()) });

/** What we did to a settings file. The project's record is committed, so that any teammate can undo it. */
const recordSchema = v.object({
  scope: v.picklist(SCOPES),
  /** The native entries that we added, and those that were someone else's when we last looked. */
  ours: entriesSchema,
  theirs: entriesSchema,
  emptied: v.record(v.string(), v.pipe(v.string(), v.regex(/^[\s[\]{}]*$/))),
});

/** Hookline's part of a repository's settings. With `user` scope the hooks are the person's own entry. */
export class ProjectSettings {
  readonly file: SettingsFile;
  private readonly recordPath: string;
  private readonly record: v.InferOutput<typeof recordSchema>;

  constructor(
    root: string,
    readonly scope: Scope,
  ) {
    const suffix = scope === "project" ? "" : ".local";
    this.recordPath = recordPathOf(root, suffix);
    const none = () => ({ deny: [], ask: [] });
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
  apply(previous: Policy | undefined, next: Policy): void {
    this.file.setHooks(this.scope === "user" ? {} : compileHooks());
    for (const list of PERMISSION_LISTS)
      this.setEntries(list, entriesOf(previous, list), entriesOf(next, list));
    this.file.save();
    writeShared(this.recordPath, `${JSON.stringify(this.record, null, 2)}\n`);
  }

  uninstall(policy: Policy | undefined): void {
    for (const list of PERMISSION_LISTS) this.setEntries(list, entriesOf(policy, list), []);
    this.file.setHooks({});
    this.file.save();
    remove(this.recordPath);
  }

  listMissingEntries(policy: Policy): string[] {
    return PERMISSION_LISTS.flatMap((list) =>
      entriesOf(policy, list).filter((entry) => !this.file.listPermissions(list).includes(entry)),
    );
  }

  private setEntries(list: PermissionList, previous: string[], wanted: string[]): void {
    const { file, record } = this;
    const present = file.listPermissions(list);
    // Entries that appeared along with the policy that compiles to them, or all at once, were pasted from the export.
    const isSnippetPasted = wanted.length > 1 && wanted.every((entry) => present.includes(entry));
    const pasted = [...previous, ...(isSnippetPasted ? wanted : [])].filter(
      (entry) => !record.theirs[list].includes(entry),
    );
    const ours = new Set([...record.ours[list], ...pasted]);
    const theirs = present.filter((entry) => !ours.has(entry));

    for (const entry of wanted) if (!present.includes(entry)) file.addPermission(list, entry);
    for (const entry of ours) if (!wanted.includes(entry)) file.removePermission(list, entry);
    record.ours[list] = wanted.filter((entry) => !theirs.includes(entry));
    record.theirs[list] = theirs;
  }
}

function recordPathOf(root: string, suffix: string): string {
  return join(installPaths(root).folder, `installed${suffix}.json`);
}

function entriesOf(policy: Policy | undefined, list: PermissionList): string[] {
  const permissions = policy ? compilePermissions(policy) : [];
  return [...new Set(permissions.filter((permission) => permission.list === list).map(({ entry }) => entry))];
}
