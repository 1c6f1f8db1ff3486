import { type Spellings, spellCommand, splitFlags } from "@/core/commands";
import { compileWildcard, hasWildcard, spellPathPattern, unescapePattern } from "@/core/paths";
import { listPatterns, type RuleMatchers, splitCommandPattern } from "@/core/policy";
import { commandFromArgv, ELLIPSIS, isAmong, programName } from "@/core/shell";
import { findGap, hasRedactedPath, mayHideParts, type StoredCall } from "./gaps";

/** Words that a family's spelling drops or replaces, depending on the word after them. */
const FOLDED_AWAY = "run run-script workspace container image buildx";

/** Each alternative of each command pattern, as its words. */
export function listCommandPatterns({ command }: RuleMatchers): string[][] {
  return listPatterns(command)
    .flatMap(splitCommandPattern)
    .map(([first = "", ...rest]) => [hasWildcard(first) ? first : programName(first), ...rest]);
}

const literalStart = (pattern: string) => unescapePattern(/^(?:\\[^]|[^*?[])*/.exec(pattern)?.[0] ?? "");

function compileGapTest(pattern: string[]): (form: Spellings[number]) => boolean {
  const { flags, operands } = splitFlags(pattern);
  const matchesProgram = compileWildcard(pattern[0] ?? "");
  const firstWildcard = operands.findIndex(hasWildcard);
  const leading = operands.slice(0, firstWildcard < 0 ? undefined : firstWildcard).map(unescapePattern);
  const wanted = [...flags, ...operands.slice(1)]
    .filter((word) => word !== "*")
    .map((word) => ({
      matches: compileWildcard(word),
      start: literalStart(word),
      isName: /^[\w-]+$/.test(word),
    }));

  return (form) => {
    if (!matchesProgram(form.argv[0] ?? "")) return false;
    for (const [index, word] of leading.entries()) {
      const operand = form.operands[index];
      if (operand === undefined || findGap(operand) || isAmong(operand, FOLDED_AWAY)) break;
      if (operand !== word) return false;
    }
    const words = [...form.argv, ...form.flags, ...form.operands];
    const gaps = words.flatMap((word) => findGap(word) ?? []);
    return wanted.every(
      ({ matches, start, isName }) =>
        words.some(matches) ||
        gaps.some(
          (gap) => !(gap.isData && isName) && (start.startsWith(gap.start) || gap.start.startsWith(start)),
        ),
    );
  };
}

/** Tells whether what is missing from a stored call could have made these matchers match. */
export function compileCouldMatch(matchers: RuleMatchers): (call: StoredCall) => boolean {
  const commandPatterns = listCommandPatterns(matchers);
  const gapTests = commandPatterns.map(compileGapTest);
  const pathPatterns = [...listPatterns(matchers.read), ...listPatterns(matchers.write)].flatMap(
    spellPathPattern,
  );
  // A line that was not read can match only if it holds the program, or the start of the path's last plain name.
  const clues = [
    ...commandPatterns.map(([program = ""]) => program),
    ...pathPatterns.map((path) => path.split("/").findLast(literalStart) ?? ""),
  ].map((clue) => literalStart(clue).toLowerCase());

  return (call) => {
    const { commands = [], reads, writes, judged } = call.facts ?? {};
    if (clues.length === 0) return false;
    if (!judged && mayHideParts(call)) return true;
    const line = `${call.folder} ${call.target}`.toLowerCase();
    if (judged && (line.includes(ELLIPSIS) || clues.some((clue) => line.includes(clue)))) return true;
    if ((matchers.read && hasRedactedPath(reads)) || (matchers.write && hasRedactedPath(writes))) return true;
    return commands
      .filter((argv) => argv.some(findGap))
      .some((argv) =>
        spellCommand(commandFromArgv(argv)).some((form) => gapTests.some((test) => test(form))),
      );
  };
}
