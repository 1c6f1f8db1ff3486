import {
  globalValues,
  isAmong,
  isKnown,
  readOptions,
  readSubcommand,
  toolOf,
  type Command,
  type Options,
  type Word,
} from "../shell";
import {
  findSpelling,
  FOLDED_TOOLS,
  HAS_SECOND_LEVEL,
  HAS_SUBCOMMANDS,
  PACKAGE_MANAGER_VERBS,
} from "./family-table";

export interface Family {
  /** `npm test`, `git stash pop` */
  name: string;
  /** The arguments that are not part of the name. */
  rest: readonly Word[];
  /** The options that stood before a subcommand. */
  leading: Options["flags"];
  /** The workspace or module that the name was qualified by. */
  module?: string;
}

/** Names a subcommand, a script or a target: no path, no sentence, nothing that is not kept. */
function isName(word: Word | undefined): word is Word {
  return word !== undefined && isKnown(word) && !word.isPrivate && /^:?[a-z][\w:-]{0,48}$/i.test(word.text);
}

/** Takes the next subcommand into the name, if there is one. */
function descend(family: Family, tool: string): Family | undefined {
  const { options, rest } = readSubcommand(tool, family.rest);
  const [verb] = options.operands;
  if (!isName(verb)) return undefined;
  return {
    ...family,
    name: `${family.name} ${verb.text}`,
    rest,
    leading: [...family.leading, ...options.flags],
  };
}

function readScript(family: Family, tool: string): Family {
  const [, verb] = family.name.split(" ");
  if (verb === "workspace" && family.rest[0]) {
    const inWorkspace = { ...family, name: tool, rest: family.rest.slice(1), module: family.rest[0].written };
    return readScript(descend(inWorkspace, tool) ?? inWorkspace, tool);
  }
  if (!isAmong(verb, "run run-script rum urn")) return family;
  const script = descend({ ...family, name: `${tool} run` }, tool) ?? family;
  const name = script.name.split(" ")[2];
  const isRunOptional =
    isAmong(tool, "pnpm yarn") && name !== undefined && !isAmong(name, PACKAGE_MANAGER_VERBS);
  return isRunOptional ? { ...script, name: `${tool} ${name}` } : script;
}

/** Build tools take several goals, among options and variables. `mvn clean test` is a run of `mvn test`. */
function readGoal(family: Family, tool: string): Family {
  const { operands } = readOptions(family.rest, {
    values: globalValues(tool),
    hasLongSingleDash: tool !== "make",
  });
  const goals = operands.filter(isName);
  const goal = goals.find(({ text }) => text !== "clean") ?? goals[0];
  if (!goal) return family;
  const path = tool === "gradle" ? goal.text.split(":").filter(Boolean) : [goal.text];
  const name = `${family.name} ${path.pop()}`;
  const rest = family.rest.filter((word) => word !== goal && word.text !== "clean");
  return { ...family, name, rest, module: path.join(":") || undefined };
}

function readSubcommands(start: Family, tool: string): Family {
  if (isAmong(tool, "make mvn gradle")) return readGoal(start, tool);
  if (tool === "docker compose") return descend(start, tool) ?? start;
  const first = isAmong(tool, HAS_SUBCOMMANDS) ? descend(start, tool) : undefined;
  if (!first) return start;
  if (isAmong(tool, "npm pnpm yarn bun")) return readScript(first, tool);
  const key = tool + first.name.slice(start.name.length);
  return (HAS_SECOND_LEVEL.test(key) ? descend(first, key) : undefined) ?? first;
}

/** The family that a command belongs to, with its spellings folded into one. */
export function readFamily({ program, args }: Pick<Command, "program" | "args">): Family {
  const tool = toolOf(program);
  const name = isAmong(tool, FOLDED_TOOLS) || program === "docker-compose" ? tool : program;
  const family = readSubcommands({ name, rest: args, leading: [] }, tool);
  // Bare `yarn` installs, but `yarn --version` does not.
  const isBareQuery = family.name === name && args.some(({ text }) => !/^--(?!version|help)/.test(text));
  return { ...family, name: (isBareQuery ? undefined : findSpelling(family.name)) ?? family.name };
}
