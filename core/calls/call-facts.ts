import { EVENT_LIMITS, type CallFacts } from "../events/schema";
import type { Place } from "../paths";
import { BUILTINS, runBuiltin } from "../rules";
import { commandFromArgv, cutText, isLongText, type Command } from "../shell";
import type { Call, Touch } from "./call";
import { emptyCall } from "./read-call";

/** Characters of arguments in one call's facts, so that a loop over long lists cannot make a huge event. */
const MAX_ARGUMENT_CHARS = 4 * EVENT_LIMITS.command;

/** What is stored of a call. Its strings are not yet redacted. */
export function callFacts(call: Call): CallFacts {
  let { isCut } = call;
  const keep = <Item>(items: readonly Item[], isKept: (item: Item) => boolean = () => true): Item[] => {
    const kept = items.filter(isKept).slice(0, EVENT_LIMITS.items);
    isCut ||= kept.length < items.length;
    return kept;
  };
  const unique = <Item>(items: Item[]) => [
    ...new Map(items.map((item) => [JSON.stringify(item), item])).values(),
  ];

  const spell = ({ program, args }: Command) => {
    const words = keep([program, ...args.map(({ written }) => written)]);
    isCut ||= words.some(isLongText);
    return words.map(cutText);
  };
  const listPaths = (access: Touch["access"]) => {
    const touches = call.touches.filter((touch) => touch.access === access);
    isCut ||= touches.some(({ isPrivate }) => isPrivate);
    const paths = touches.filter(({ isPrivate }) => !isPrivate).map(({ path }) => path);
    return keep(unique(paths), (path) => path.length <= EVENT_LIMITS.path);
  };

  isCut ||= call.commands.some(({ isPrivate }) => isPrivate);
  let chars = 0;
  const lists = {
    commands: keep(
      unique(call.commands.filter(({ isPrivate }) => !isPrivate).map(spell)),
      (argv) => (chars += argv.join("").length) <= MAX_ARGUMENT_CHARS,
    ),
    reads: listPaths("read"),
    writes: listPaths("write"),
    builtins: BUILTINS.filter((rule) => runBuiltin(rule, call).length > 0).map(({ id }) => id),
    inputKeys: keep(call.inputKeys, (key) => key.length <= EVENT_LIMITS.name),
  };
  return {
    ...Object.fromEntries(Object.entries(lists).filter(([, list]) => list.length > 0)),
    ...(isCut && { isCut }),
    ...(call.judged !== "whole" && { judged: call.judged }),
  };
}

/** Stored paths are already display paths, so where the call ran no longer matters. */
const NOWHERE: Place = { root: "/", cwd: "/", home: "/" };

/** A call rebuilt from its stored facts, for trying a rule on history with `judge`. */
export function callFromFacts(tool: string, facts: CallFacts = {}): Call {
  const { reads = [], writes = [], builtins = [], judged = "whole", isCut = false } = facts;
  const commands: Command[] = [];
  for (const argv of facts.commands ?? []) {
    // A wrapper is stored just before what it runs, and ends with the same arguments.
    const previous = commands.at(-1);
    const tail = previous?.argv.slice(1).slice(-argv.length);
    commands.push(commandFromArgv(argv, tail?.join("\0") === argv.join("\0") ? previous : undefined));
  }
  const touch = (access: Touch["access"]) => (path: string) => ({
    access,
    effect: access,
    path,
    absolute: path,
    isGuess: false,
    isGlob: false,
    isPrivate: false,
  });
  const touches = [...reads.map(touch("read")), ...writes.map(touch("write"))];
  return {
    ...emptyCall(tool, NOWHERE),
    commands,
    touches,
    reads,
    writes,
    judged,
    isCut,
    storedBuiltins: builtins,
  };
}
