import { callFromFacts } from "@/core/calls";
import { foldArgv } from "@/core/commands";
import type { CallFacts, Run } from "@/core/events/schema";
import { defineTable, isAmong } from "@/core/shell";

/** A shell call with one command family. */
export interface Attempt {
  family: string;
  facts: CallFacts | undefined;
  checks: Run[] | null;
}

/** How a command was started, and on what. */
export interface Way {
  /** As typed, from its outermost wrapper to the end of its family's name: `uv run pytest`. */
  words: string[];
  family: string[];
  operands: string[];
  check: Run["check"];
}

/** Programs that do the same job. */
const findTrade = defineTable({
  "npm, pnpm, yarn, bun": "JavaScript packages",
  "pip, uv, poetry, pdm, pipenv, conda, hatch": "Python packages",
  "docker, podman, nerdctl": "containers",
  "terraform, tofu, terragrunt": "infrastructure",
  "mvn, gradle": "JVM builds",
  "make, just, task": "tasks",
  "apt, apt-get, dnf, yum, apk, brew": "system packages",
});

const findVerb = defineTable({ "add, ci, sync": "install", uninstall: "remove", upgrade: "update" });

/** Trying again with more time or more rights is no better way. */
const FORCING = "sudo doas su timeout gtimeout env time nice bash sh xargs";

export function readWay({ family, facts, checks }: Attempt): Way | undefined {
  if (!facts || facts.builtins || facts.judged) return undefined;
  const name = family.split(" ");
  const command = callFromFacts("Bash", facts).commands.findLast(({ argv }) => {
    const folded = foldArgv(argv);
    return name.every((word, index) => word === folded[index]);
  });
  if (!command) return undefined;
  const rest = foldArgv(command.argv).slice(name.length);
  let outer = command;
  while (outer.parent) outer = outer.parent;
  const words = outer.argv.slice(0, outer.argv.length - rest.length);
  if (
    words.length === 0 ||
    isAmong(words[0], FORCING) ||
    !words.every((word) => /^[\w.:@+-]{1,50}$/.test(word))
  )
    return undefined;
  return {
    words,
    family: name,
    operands: rest.filter((word) => !word.startsWith("-")),
    check: checks?.[0]?.check,
  };
}

function verbOf({ family }: Way): string {
  const verb = family.at(-1) ?? "";
  return findVerb(verb) ?? verb;
}

/** Whether `works` is another way to do what `tried` set out to do. */
export function isSamePurpose(tried: Way, works: Way): boolean {
  if (tried.words[0] === works.words[0] && tried.family.join() === works.family.join()) return false;
  if (tried.check && works.check) {
    const [a, b] = [tried.check, works.check];
    // One tool's two scripts are two checks, even where they are of one kind.
    return (
      tried.words[0] !== works.words[0] &&
      a.kind === b.kind &&
      a.folder === b.folder &&
      a.selection.join() === b.selection.join()
    );
  }
  if (tried.operands.join() !== works.operands.join()) return false;
  if (tried.family.join() === works.family.join()) return true;
  const [from = "", to = ""] = [tried.family[0], works.family[0]];
  return (
    tried.words[0] !== works.words[0] &&
    findTrade(from) !== undefined &&
    findTrade(from) === findTrade(to) &&
    verbOf(tried) === verbOf(works)
  );
}
