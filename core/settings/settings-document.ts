import * as v from "valibot";
import { PERMISSION_LISTS, type PermissionList } from "./compile-settings";
import { OUR_PROMPT } from "./gate-hooks";
import { type HookGroup, OUR_COMMAND } from "./hooks";
import { JsonDocument } from "./json-document";

/** The source text of each empty object or list that we filled, by its path, so that it can be put back. */
export type Emptied = Record<string, string>;

/** The keys that decide what a hook does, in one order whatever the file's. */
const GROUP_KEYS = [
  "matcher",
  "hooks",
  "type",
  "command",
  "args",
  "timeout",
  "async",
  "if",
  "onFailure",
  "prompt",
  "continueOnBlock",
  "statusMessage",
];

const ourCommandSchema = v.object({ command: v.pipe(v.string(), v.regex(OUR_COMMAND)) });
const ourPromptSchema = v.object({ prompt: v.pipe(v.string(), v.regex(OUR_PROMPT)) });
const ourHandlerSchema = v.union([ourCommandSchema, ourPromptSchema]);
const groupSchema = v.object({ hooks: v.array(v.unknown()) });

/** The text of one of Claude Code's settings files. Nothing but our entries changes. */
export class SettingsDocument {
  private readonly document: JsonDocument;

  /** Takes undefined for a file that does not exist. Throws where the text cannot be edited safely. */
  constructor(
    private readonly original: string | undefined,
    readonly emptied: Emptied = {},
  ) {
    const isBlank = !original?.trim();
    if (isBlank && original !== undefined) this.emptied.file = original;
    this.document = new JsonDocument(isBlank ? "{}\n" : (original ?? ""));
    for (const objectPath of [[], ["hooks"], ["permissions"]]) this.expect(objectPath, "an object");
    for (const list of PERMISSION_LISTS) this.expect(["permissions", list], "a list");
    for (const event of this.listEvents()) this.expect(["hooks", event], "a list");
  }

  /** Undefined where the file held nothing but our entries, and should go. */
  get text(): string | undefined {
    const isOnlyOurs =
      this.isEmpty([]) && this.emptied[""] === undefined && this.document.text !== this.original;
    return isOnlyOurs ? this.emptied.file : this.document.text;
  }

  get(key: string): unknown {
    return this.document.get([key]);
  }

  /** The events that run the recorder. */
  listHookedEvents(): string[] {
    return this.listEvents().filter((event) => this.findOurHandlers(event, ourCommandSchema).length > 0);
  }

  hasPromptGates(): boolean {
    return this.listEvents().some((event) => this.findOurHandlers(event, ourPromptSchema).length > 0);
  }

  /** Whether an event has exactly these entries of ours. */
  hasHooks(event: string, wanted: HookGroup[] = []): boolean {
    const indexes = new Set(this.findOurHandlers(event).map(({ group }) => group));
    const groups = [...indexes].map((group) => this.document.get(["hooks", event, group]));
    return JSON.stringify(groups, GROUP_KEYS) === JSON.stringify(wanted, GROUP_KEYS);
  }

  /** Leaves exactly these entries of ours. One that is already right keeps its place. */
  setHooks(hooks: Record<string, HookGroup[]>): void {
    for (const event of new Set([...this.listEvents(), ...Object.keys(hooks)])) {
      const wanted = hooks[event] ?? [];
      if (this.hasHooks(event, wanted)) continue;
      for (const { group, handler } of this.findOurHandlers(event).reverse()) {
        const path = ["hooks", event, group, "hooks"];
        this.document.remove(this.getList(path).length === 1 ? path.slice(0, -1) : [...path, handler]);
      }
      for (const group of wanted) this.addItem(["hooks", event], group);
      this.tidy(["hooks", event]);
    }
  }

  listPermissions(list: PermissionList): string[] {
    return this.getList(["permissions", list]).filter((entry) => typeof entry === "string");
  }

  addPermission(list: PermissionList, entry: string): void {
    this.addItem(["permissions", list], entry);
  }

  removePermission(list: PermissionList, entry: string): void {
    const index = this.getList(["permissions", list]).lastIndexOf(entry);
    if (index < 0) return;
    this.document.remove(["permissions", list, index]);
    this.tidy(["permissions", list]);
  }

  private listEvents(): string[] {
    return Object.keys(this.document.get(["hooks"]) ?? {});
  }

  private findOurHandlers(event: string, schema: v.GenericSchema = ourHandlerSchema) {
    return this.getList(["hooks", event]).flatMap((value, group) => {
      const handlers = v.is(groupSchema, value) ? value.hooks : [];
      return handlers.flatMap((candidate, handler) => (v.is(schema, candidate) ? [{ group, handler }] : []));
    });
  }

  private getList(path: (string | number)[]): unknown[] {
    const value = this.document.get(path);
    return Array.isArray(value) ? value : [];
  }

  /** Adds an item to a list, making the list and the object around it if need be. */
  private addItem(path: string[], item: unknown): void {
    let [at, value, key]: [string[], unknown, string | undefined] = [path, item, undefined];
    while (this.document.get(at) === undefined) {
      [at, value, key] = [at.slice(0, -1), key === undefined ? [value] : { [key]: value }, at.at(-1)];
    }
    const wasTheirs = this.isEmpty(at) && this.wasEmptyAtFirst(at);
    if (wasTheirs) this.emptied[at.join(".")] = this.document.sourceOf(at);
    this.document.append(at, value, key);
  }

  private wasEmptyAtFirst(path: string[]): boolean {
    if (!this.original?.trim()) return false;
    const value = new JsonDocument(this.original).get(path);
    return value !== undefined && Object.keys(value ?? {}).length === 0;
  }

  /** Takes away what only our entries needed, and gives what was there before them its old text. */
  private tidy(path: string[]): void {
    if (!this.isEmpty(path)) return;
    const source = this.emptied[path.join(".")];
    if (source !== undefined) return this.document.replaceSource(path, source);
    if (path.length === 0) return;
    this.document.remove(path);
    this.tidy(path.slice(0, -1));
  }

  private isEmpty(path: string[]): boolean {
    const value = this.document.get(path);
    return typeof value === "object" && value !== null && Object.keys(value).length === 0;
  }

  private expect(path: string[], shape: "an object" | "a list"): void {
    const value = this.document.get(path);
    if (value === undefined) return;
    if (typeof value === "object" && value !== null && Array.isArray(value) === (shape === "a list")) return;
    throw new Error(`${path.length > 0 ? `"${path.join(".")}"` : "it"} must be ${shape}`);
  }
}
