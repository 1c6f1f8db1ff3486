/** What Claude Code makes of a settings file, as observed on version 2.1.358. */
import * as v from "valibot";
import { HOOK_EVENTS } from "./hooks";
import { JsonDocument } from "./json-document";

export const CLIENT_EVENTS: readonly string[] = [
  ...HOOK_EVENTS,
  ...`PreSkillShellCommand UserPromptExpansion Setup PostCompact PreModelSwitch PostModelSwitch TeammateIdle TaskCreated
    TaskCompleted Elicitation ElicitationResult ConfigChange InstructionsLoaded CwdChanged FileChanged DirectoryAdded
    WorktreeCreate WorktreeRemove MessageDisplay`.split(/\s+/),
];

/** A hook here may be what guards the file's permissions, so a mistake in one voids the file. Others are skipped. */
const GUARD_EVENTS = ["PreToolUse", "PermissionRequest", "PreSkillShellCommand"];

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

const object = v.custom<Record<string, unknown>>(isObject, "Expected an object");
const anyObject = v.optional(object);
const text = v.optional(v.string());
const flag = v.optional(v.boolean());
const texts = v.optional(v.array(v.string()));
const list = v.optional(v.array(v.unknown()));
const positive = v.optional(v.pipe(v.number(), v.gtValue(0)));

const common = { timeout: positive, if: text, once: flag, statusMessage: text };
const handlerSchema = v.variant("type", [
  v.object({
    type: v.literal("command"),
    command: v.string(),
    args: texts,
    async: flag,
    asyncRewake: flag,
    shell: v.optional(v.picklist(["bash", "powershell"])),
    onFailure: v.optional(v.picklist(["continue", "block"])),
    ...common,
  }),
  v.object({ type: v.picklist(["prompt", "agent"]), prompt: v.string(), model: text, ...common }),
  v.object({
    type: v.literal("http"),
    url: v.pipe(v.string(), v.url("Expected a URL")),
    headers: v.optional(v.record(v.string(), v.string())),
    allowedEnvVars: texts,
    ...common,
  }),
  v.object({ type: v.literal("mcp_tool"), server: v.string(), tool: v.string(), ...common }),
]);
const groupSchema = v.object({ matcher: text, hooks: v.array(v.unknown()) });

const MODES = ["acceptEdits", "auto", "bypassPermissions", "default", "dontAsk", "manual", "plan"];
const permissionsSchema = v.object({
  allow: list,
  ask: list,
  deny: list,
  additionalDirectories: texts,
  defaultMode: v.optional(v.picklist(MODES)),
  disableBypassPermissionsMode: v.optional(v.literal("disable")),
});

/** The keys whose wrong value was seen to void a file. The client knows more. */
const settingsSchema = v.pipe(
  object,
  v.object({
    ...v.entriesFromList(["hooks", "env", "statusLine", "enabledPlugins", "sandbox"], anyObject),
    ...v.entriesFromList(["model", "apiKeyHelper", "outputStyle"], text),
    ...v.entriesFromList(["disableAllHooks", "allowManagedHooksOnly", "includeCoAuthoredBy"], flag),
    ...v.entriesFromList(["enableAllProjectMcpServers", "alwaysThinkingEnabled"], flag),
    cleanupPeriodDays: positive,
    permissions: v.optional(v.pipe(object, permissionsSchema)),
  }),
);

export type Handler = v.InferOutput<typeof handlerSchema> & {
  event: string;
  matcher: string | undefined;
  /** Its place in the file: `hooks.Stop[0].hooks[1]`. */
  at: string;
};

export interface LoadedSettings {
  /** The mistakes for which the whole file is ignored. With any, the rest says what the file was meant to hold. */
  voiding: string[];
  /** The mistakes that cost only their own entry. */
  skipped: string[];
  /** Keys of `hooks` that hold entries and are no event. */
  strayKeys: string[];
  values: Partial<v.InferOutput<typeof settingsSchema>>;
  handlers: Handler[];
}

export function loadSettings(source: string | undefined): LoadedSettings {
  const loaded: LoadedSettings = { voiding: [], skipped: [], strayKeys: [], values: {}, handlers: [] };
  if (!source?.trim()) return loaded;
  let json: unknown;
  try {
    json = new JsonDocument(source).get([]);
  } catch (error) {
    return { ...loaded, voiding: [(error as Error).message] };
  }
  loaded.values = read(settingsSchema, json, "", loaded.voiding) ?? {};
  if (!isObject(json)) return loaded;

  for (const event of CLIENT_EVENTS.filter((name) => holdsEntries(json[name])))
    (GUARD_EVENTS.includes(event) ? loaded.voiding : loaded.skipped).push(`${event} belongs inside "hooks"`);
  for (const [key, value] of Object.entries(isObject(json.hooks) ? json.hooks : {})) {
    if (CLIENT_EVENTS.includes(key)) readEvent(key, value, loaded);
    else if (isObject(value) && GUARD_EVENTS.some((event) => holdsEntries(value[event])))
      loaded.voiding.push(`hooks.${key} is no event, but holds events`);
    else if (holdsEntries(value)) loaded.strayKeys.push(key);
  }
  return loaded;
}

const holdsEntries = (value: unknown) => Array.isArray(value) && value.some(isObject);

function readEvent(event: string, groups: unknown, { voiding, skipped, handlers }: LoadedSettings): void {
  const mistakes = GUARD_EVENTS.includes(event) && groups !== null ? voiding : skipped;
  read(v.array(v.unknown()), groups, `hooks.${event}`, mistakes)?.forEach((value, index) => {
    const group = read(groupSchema, value, `hooks.${event}[${index}]`, mistakes);
    group?.hooks.forEach((entry, place) => {
      const at = `hooks.${event}[${index}].hooks[${place}]`;
      const handler = read(handlerSchema, entry, at, mistakes);
      if (handler) handlers.push({ ...handler, event, matcher: group.matcher, at });
    });
  });
}

function read<Schema extends v.GenericSchema>(
  schema: Schema,
  value: unknown,
  at: string,
  mistakes: string[],
) {
  const { output, issues } = v.safeParse(schema, value);
  for (const issue of issues ?? []) {
    const place = [at, v.getDotPath(issue)].filter(Boolean).join(".") || "the file";
    // The value itself stays out: `env` and `headers` hold secrets.
    const expected = issue.expected
      ?.replace(/[()]/g, "")
      .replace("Array", "a list")
      .replace("Object", "an object");
    const wanted = expected ?? issue.message.replace("Expected ", "");
    mistakes.push(issue.input === undefined ? `${place} is missing` : `${place} must be ${wanted}`);
  }
  return issues ? undefined : (output as v.InferOutput<Schema>);
}
