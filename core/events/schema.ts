import * as v from "valibot";
import { GATE_STAGES, GATE_TRIGGERS, STAGES } from "../policy/stage";

/** The recorder cuts to these sizes, and the server rejects an event that is past them. */
export const EVENT_LIMITS = {
  /** Characters in an id, a tool's name, a family, a branch and the like. */
  name: 200,
  path: 1000,
  command: 4000,
  /** Characters in the error lines of a failed command. */
  excerpt: 1000,
  /** Entries in any one list. */
  items: 100,
} as const;

export const EVENT_KINDS = [
  "call",
  "outcome",
  "session-start",
  "session-end",
  "prompt",
  "stop",
  "interrupt",
  "subagent-start",
  "subagent-stop",
  "compaction",
  "notification",
  "permission-request",
  /** One message of the model's, with its tokens. Its id comes from the message's id. */
  "usage",
  /** The person stopped, or restarted, all recording on the machine that sent it. Neither belongs to a Claude Code session. */
  "pause",
  "resume",
  /** One run of a gate, whose id is the `detail`. */
  "gate",
  "other",
] as const;

/** A pause and its resume share a `session` that starts with this. */
export const PAUSE_SESSION_PREFIX = "pause-";

export const OUTCOMES = [
  "ok",
  "failed",
  /** Still running when the tool answered: sent to the background, or past its timeout. */
  "backgrounded",
  "interrupted",
  /** The tool turned the input down before doing anything, as with an edit whose text is not found. */
  "rejected",
  /** Not allowed to run: a blocked attempt. */
  "refused",
] as const;

export const REFUSERS = [
  "rule",
  /** A native `permissions.deny` entry. */
  "native",
  /** A hook that is not ours. */
  "hook",
  "person",
  /** It needed an approval that nobody was there to give, or auto mode denied it. */
  "unattended",
] as const;

/** Only `failed` says anything about the code. */
export const GATE_RESULTS = [
  "passed",
  "failed",
  "timeout",
  /** Its program, script, folder or file is not there. */
  "missing",
] as const;

export const SEVERITIES = ["critical", "warning", "suggestion"] as const;

/** The kinds of token that are priced differently. */
export const TOKEN_KINDS = ["input", "output", "cacheWrite5m", "cacheWrite1h", "cacheRead"] as const;

const CHECK_KINDS = ["test", "types", "lint", "build"] as const;

/** How a shell command changed files that it does not name. */
const TREE_CHANGES = [
  /** A formatter, a `--fix`, or git restoring some files. */
  "rewrite",
  /** Code from elsewhere: a pull, another branch, a patch, an install or a generator. */
  "update",
  "discard",
  "stash",
  "unstash",
] as const;

const name = v.pipe(v.string(), v.maxLength(EVENT_LIMITS.name));
const requiredName = v.pipe(name, v.nonEmpty());
const path = v.pipe(v.string(), v.maxLength(EVENT_LIMITS.path));
const count = v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(2 ** 31 - 1));
const list = <Item extends v.GenericSchema>(item: Item) =>
  v.pipe(v.array(item), v.maxLength(EVENT_LIMITS.items));

export const repoSchema = v.object({
  /** The normalised remote without credentials (`github.com/acme/shop`), else `commit:<root commit>`. */
  key: v.pipe(v.string(), v.nonEmpty(), v.maxLength(500)),
  name: requiredName,
});

const policyHashSchema = v.pipe(v.string(), v.regex(/^[0-9a-f]{16}$/));

/** What a call was read as: all that a backtest needs. Empty lists are left out. */
const factsSchema = v.object({
  /** Each command that the line runs, as its program and arguments. */
  commands: v.optional(list(list(path))),
  reads: v.optional(list(path)),
  writes: v.optional(list(path)),
  /** Built-in rules that matched, whatever their stage. */
  builtins: v.optional(list(name)),
  /** The key names of an MCP, Agent or unknown tool's input. */
  inputKeys: v.optional(list(name)),
  /** Something was cut short or left out of this record. */
  isCut: v.optional(v.boolean()),
  /** `partial`: the line would not parse or was past the limits. `none`: a shell that we cannot read. */
  judged: v.optional(v.picklist(["partial", "none"])),
});

/** One command family in a line. A line names each family once. */
const runSchema = v.object({
  family: requiredName,
  /** Absent before the call has ended, and where neither exit code nor output tells of this command. */
  result: v.optional(v.picklist(["passed", "failed"])),
  /** A check whose selection also picks or skips tests by name, as with `-k`. */
  isFiltered: v.optional(v.boolean()),
  /** A check that ran before the edits of its own line. */
  isBeforeEdits: v.optional(v.boolean()),
  check: v.optional(
    v.object({
      kind: v.picklist(CHECK_KINDS),
      /** The folder that it ran in, from the repository's root ("" is the root). */
      folder: path,
      /** The tests or files that it was limited to, sorted. Empty means all. */
      selection: list(path),
    }),
  ),
});

const matchSchema = v.object({
  rule: requiredName,
  stage: v.picklist(STAGES),
  /** How the rule corrected the call, in the policy's words. The start has the original, and the outcome what ran. */
  rewrite: v.optional(name),
});

/** A tool call. Its start, its outcome and its permission request all carry it, so each stands alone. */
const callSchema = v.object({
  /** Claude Code's `tool_use_id`. A permission request has none. */
  id: v.optional(name),
  tool: requiredName,
  /** The redacted command line, a file tool's path, a web tool's host, or an Agent call's agent type. */
  target: v.optional(v.pipe(v.string(), v.maxLength(EVENT_LIMITS.command))),
  facts: v.optional(factsSchema),
  runs: v.optional(list(runSchema)),
  /** Every rule that matched at a stage other than `off`, strictest first. */
  matches: v.optional(list(matchSchema)),
});

const outcomeSchema = v.object({
  status: v.picklist(OUTCOMES),
  durationMs: v.optional(count),
  refusedBy: v.optional(v.picklist(REFUSERS)),
  /** The rule that a refusal is credited to: it blocked or asked, or its native entry denied. */
  rule: v.optional(requiredName),
  exitCode: v.optional(count),
  /** The repository paths that a failed command's output named. */
  namedPaths: v.optional(list(path)),
  /** A few redacted error lines of a failed command, without source frames. */
  excerpt: v.optional(v.pipe(v.string(), v.maxLength(EVENT_LIMITS.excerpt))),
  /** Why a tool failed or rejected its input, as a class such as `text-not-found`, never its words. */
  errorClass: v.optional(name),
  /** The repository's files that a shell command changed, as with `sed -i` or a redirect. */
  editedPaths: v.optional(list(path)),
  treeChanges: v.optional(list(v.picklist(TREE_CHANGES))),
  /** The edit made its file, or wrote all of it from the shell. */
  isNewFile: v.optional(v.boolean()),
  linesAdded: v.optional(count),
  linesRemoved: v.optional(count),
});

const gateRunSchema = v.object({
  on: v.picklist(GATE_TRIGGERS),
  stage: v.picklist(GATE_STAGES),
  result: v.picklist(GATE_RESULTS),
  durationMs: count,
  ...v.pick(outcomeSchema, ["exitCode", "namedPaths", "excerpt"]).entries,
  /** The checks that it amounts to, for Broken files. Absent unless it passed or failed. */
  runs: v.optional(list(runSchema)),
  /** The file that an `edit` gate ran on. */
  path: v.optional(path),
  /** How many a review had. Their text stays on the machine. */
  findings: v.optional(v.object(v.entriesFromList(SEVERITIES, count))),
  /** It still failed after its last try, so the agent was let go. */
  gaveUp: v.optional(v.boolean()),
});

export const eventSchema = v.pipe(
  v.object({
    /** 32 hex digits. A call's start and outcome derive it from `tool_use_id` and phase. */
    id: v.pipe(v.string(), v.regex(/^[0-9a-f]{32}$/)),
    /** Milliseconds since 1970, by the recording machine's clock. */
    at: v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(Date.UTC(9999, 0))),
    kind: v.picklist(EVENT_KINDS),
    /** The kind within the kind: a session's source, a notification's type, an unknown event's name. */
    detail: v.optional(name),
    session: requiredName,
    /** Claude Code's `prompt_id`. */
    turn: v.optional(name),
    subagent: v.optional(v.object({ id: name, type: name })),
    agent: requiredName,
    agentVersion: v.optional(name),
    repo: repoSchema,
    /** The working directory, from the repository's root ("" is the root). */
    folder: path,
    branch: v.optional(name),
    permissionMode: v.optional(name),
    model: v.optional(name),
    /** The policy that judged it. Absent where none could be read. */
    policyHash: v.optional(policyHashSchema),
    call: v.optional(callSchema),
    outcome: v.optional(outcomeSchema),
    gate: v.optional(gateRunSchema),
    tokens: v.optional(v.object(v.entriesFromList(TOKEN_KINDS, count))),
    /** Read from a transcript afterwards. Its `matches` say what the rules would have done, not what they did. */
    isImported: v.optional(v.boolean()),
    /** On `session-start`: whatever stops rules from running, a sentence each. */
    problems: v.optional(list(path)),
  }),
  v.check(
    ({ kind, call }) => (kind !== "call" && kind !== "outcome") || call !== undefined,
    "A call or outcome event needs `call`",
  ),
  v.check(
    ({ kind, outcome }) => (kind === "outcome") === (outcome !== undefined),
    "Outcome events, and no others, need `outcome`",
  ),
  v.check(
    ({ kind, gate, detail }) => (kind === "gate" ? gate !== undefined && !!detail : gate === undefined),
    "Gate events, and no others, need `gate`, with the gate's id in `detail`",
  ),
);

export type HookEvent = v.InferOutput<typeof eventSchema>;
export type EventKind = HookEvent["kind"];
export type RepoIdentity = v.InferOutput<typeof repoSchema>;
export type CallRecord = v.InferOutput<typeof callSchema>;
export type CallFacts = v.InferOutput<typeof factsSchema>;
export type Run = v.InferOutput<typeof runSchema>;
export type Outcome = v.InferOutput<typeof outcomeSchema>;
export type GateRun = v.InferOutput<typeof gateRunSchema>;
export type GateResult = (typeof GATE_RESULTS)[number];
export type Severity = (typeof SEVERITIES)[number];
export type TokenKind = (typeof TOKEN_KINDS)[number];
export type TreeChange = (typeof TREE_CHANGES)[number];
export type Refuser = (typeof REFUSERS)[number];

/** Tools whose `target` is the file that they change. */
export const EDIT_TOOLS = ["Edit", "MultiEdit", "Write", "NotebookEdit"] as const;
