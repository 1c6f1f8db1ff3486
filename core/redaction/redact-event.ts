import {
  type CallFacts,
  type CallRecord,
  EVENT_LIMITS,
  type GateRun,
  type HookEvent,
  type Outcome,
  type Run,
} from "../events/schema";
import { findSecrets, redact, redactArguments, redactId } from "./redact";
import { REDACTED } from "./values";

const MAX_ECHOED_SECRETS = 50;
/** As in `repoSchema`. */
const MAX_REPO_KEY_LENGTH = 500;

/**
 * Redacts every text of an event, then cuts it to `EVENT_LIMITS`, in that order so that no cut hides a
 * secret's shape. NULs and lone surrogates, which Postgres cannot store, become U+FFFD.
 */
export function redactEvent(event: HookEvent): HookEvent {
  const cleaner = new Cleaner(event.call?.target ?? "");
  const { id, name, path } = cleaner;
  const outcome = event.outcome && redactOutcome(event.outcome, cleaner);
  return withoutUndefined({
    ...event,
    detail: event.detail && name(event.detail),
    session: id(event.session),
    turn: event.turn && id(event.turn),
    subagent: event.subagent && { id: id(event.subagent.id), type: name(event.subagent.type) },
    agent: name(event.agent),
    agentVersion: event.agentVersion && name(event.agentVersion),
    repo: { key: cleaner.fit(redact(event.repo.key), MAX_REPO_KEY_LENGTH), name: name(event.repo.name) },
    folder: path(event.folder),
    branch: event.branch && name(event.branch),
    permissionMode: event.permissionMode && name(event.permissionMode),
    model: event.model && name(event.model),
    call: event.call && redactCall(event.call, cleaner),
    outcome,
    gate: event.gate && redactGate(event.gate, cleaner),
    problems: cleaner.list(event.problems, path),
  });
}

function redactCall(call: CallRecord, cleaner: Cleaner): CallRecord {
  const { id, name, list } = cleaner;
  cleaner.isCut = false;
  const target = call.target && cleaner.fit(redact(call.target), EVENT_LIMITS.command);
  const runs = redactRuns(call.runs, cleaner);
  const facts = call.facts && redactFacts(call.facts, cleaner);
  return withoutUndefined({
    ...call,
    id: call.id && id(call.id),
    tool: name(call.tool),
    target,
    facts: cleaner.isCut ? { ...facts, isCut: true } : facts,
    runs,
    matches: list(call.matches, (match) =>
      withoutUndefined({ ...match, rule: name(match.rule), rewrite: match.rewrite && name(match.rewrite) }),
    ),
  });
}

function redactRuns(runs: Run[] | undefined, cleaner: Cleaner): Run[] | undefined {
  const { list, fromCommand } = cleaner;
  return list(runs, (run) =>
    withoutUndefined({
      ...run,
      family: cleaner.fit(fromCommand(run.family), EVENT_LIMITS.name),
      check: run.check && {
        kind: run.check.kind,
        folder: fromCommand(run.check.folder),
        selection: list(run.check.selection, fromCommand) ?? [],
      },
    }),
  );
}

function redactGate(gate: GateRun, cleaner: Cleaner): GateRun {
  return withoutUndefined({
    ...gate,
    namedPaths: cleaner.list(gate.namedPaths, cleaner.path),
    excerpt: gate.excerpt && cleaner.fit(redact(gate.excerpt), EVENT_LIMITS.excerpt),
    runs: redactRuns(gate.runs, cleaner),
    path: gate.path && cleaner.path(gate.path),
  });
}

function redactFacts(facts: CallFacts, cleaner: Cleaner): CallFacts {
  const { name, list, fromCommand } = cleaner;
  return withoutUndefined({
    ...facts,
    commands: list(facts.commands, cleaner.command),
    reads: list(facts.reads, fromCommand),
    writes: list(facts.writes, fromCommand),
    builtins: list(facts.builtins, name),
    inputKeys: list(facts.inputKeys, name),
  });
}

function redactOutcome(outcome: Outcome, cleaner: Cleaner): Outcome {
  return withoutUndefined({
    ...outcome,
    rule: outcome.rule && cleaner.name(outcome.rule),
    namedPaths: cleaner.list(outcome.namedPaths, cleaner.fromCommand),
    editedPaths: cleaner.list(outcome.editedPaths, cleaner.fromCommand),
    excerpt:
      outcome.excerpt && cleaner.fit(redact(cleaner.hideEchoes(outcome.excerpt)), EVENT_LIMITS.excerpt),
    errorClass: outcome.errorClass && cleaner.name(cleaner.hideEchoes(outcome.errorClass)),
  });
}

/** Cleans the texts of one event, and notes whether any had to be cut. */
class Cleaner {
  isCut = false;
  /** The command line's secrets. Expanded variables and error output repeat them with nothing to mark them. */
  private readonly secrets: string[];

  constructor(line: string) {
    const found = findSecrets(line).map(({ start, end }) => line.slice(start, end));
    this.secrets = [...new Set(found)]
      .filter((secret) => !REDACTED.includes(secret))
      .slice(0, MAX_ECHOED_SECRETS);
  }

  id = (text: string) => this.fit(redactId(text), EVENT_LIMITS.name);
  name = (text: string) => this.fit(redact(text), EVENT_LIMITS.name);
  path = (text: string) => this.fit(redact(text), EVENT_LIMITS.path);
  fromCommand = (text: string) => this.path(this.hideEchoes(text));

  command = (words: string[]): string[] => {
    const isPrinting = words[0] === "echo" || words[0] === "printf";
    const hidden = words.map((word) =>
      isPrinting && this.secrets.includes(word) ? REDACTED : this.hideEchoes(word),
    );
    return redactArguments(this.shorten(hidden)).map((word) => this.fit(word, EVENT_LIMITS.path));
  };

  list = <Item>(items: Item[] | undefined, clean: (item: Item) => Item): Item[] | undefined =>
    items && this.shorten(items).map((item) => clean(item));

  /** A password such as `test` or `postgres` is also an ordinary word, and masking that would give it away. */
  hideEchoes(text: string): string {
    return this.secrets
      .filter((secret) => secret.length >= 6 && !/^[a-z]{1,11}$/.test(secret))
      .reduce((hidden, secret) => hidden.replaceAll(secret, REDACTED), text);
  }

  fit(text: string, maxLength: number): string {
    const isTooLong = text.length > maxLength;
    this.isCut ||= isTooLong;
    return (isTooLong ? `${text.slice(0, maxLength - 1)}…` : text).toWellFormed().replaceAll("\0", "\uFFFD");
  }

  private shorten<Item>(items: Item[]): Item[] {
    this.isCut ||= items.length > EVENT_LIMITS.items;
    return items.slice(0, EVENT_LIMITS.items);
  }
}

function withoutUndefined<Fields extends object>(fields: Fields): Fields {
  const kept: Partial<Fields> = {};
  for (const key in fields) if (fields[key] !== undefined) kept[key] = fields[key];
  return kept as Fields;
}
