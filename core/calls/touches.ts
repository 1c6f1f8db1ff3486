import { groupBy } from "../group-by";
import { baseName, displayPath, folderName, resolvePath, type Place } from "../paths";
import {
  ELLIPSIS,
  isKnown,
  keepEnds,
  readOptions,
  resolveWord,
  UNKNOWN,
  type Command,
  type LineFileUse,
} from "../shell";
import type { Touch } from "./call";
import { listDestinations } from "./copy-programs";
import { expandGlob, followLinks } from "./disk";

/** Paths in one call. More makes it partial. */
export const MAX_TOUCHES = 3000;

/** Past this many paths, the rest are judged by their text without asking the disk. */
const MAX_DISK_LOOKUPS = 200;

/** No file system has longer paths. */
const MAX_PATH = 4096;

/** Standard streams and the like, which are no files. */
const STREAM = /^\/dev\/(?:null|zero|u?random|tty|std(?:in|out|err)|fd\/\d+)$/;

/** The symlinks that the line itself makes, which the disk cannot tell of yet. */
function listNewLinks(commands: readonly Command[], place: Place): Map<string, string> {
  const links = new Map<string, string>();
  for (const command of commands.filter(({ program }) => program === "ln").slice(0, MAX_DISK_LOOKUPS)) {
    const [source, name, extra] = readOptions(command.args).operands;
    const [link] = source && name && !extra ? listDestinations([source], name, command, place) : [];
    if (!source || !link) continue;
    const path = resolveWord(link, command.cwd, place);
    links.set(path, resolveWord(source, folderName(path), place));
  }
  return links;
}

/** Removing a link leaves its target alone, unless the path goes through it: `link/` or `link/file`. */
function findTarget(
  { effect, word, command }: LineFileUse,
  absolute: string,
  follow: (path: string) => string,
): string {
  const staysOnLink = (effect.startsWith("remove") && !word.text.endsWith("/")) || command?.program === "ln";
  return staysOnLink ? `${follow(folderName(absolute))}/${baseName(absolute)}` : follow(absolute);
}

/** Each command gets its share, so that one with a huge list does not crowd out the others. */
function limitUses(uses: LineFileUse[]): LineFileUse[] {
  if (uses.length <= MAX_TOUCHES) return uses;
  const groups = [...groupBy(uses, ({ command }) => command).values()];
  const share = 2 * Math.ceil(MAX_TOUCHES / groups.length / 2);
  return groups.flatMap((group) => keepEnds(group, share));
}

/** Each file use as the paths that it reaches: as named, as its glob expands, and where its links lead. */
export function listTouches(uses: LineFileUse[], commands: readonly Command[], place: Place): Touch[] {
  const newLinks = listNewLinks(commands, place);
  const follow = (path: string) => {
    for (const [link, target] of newLinks)
      if (`${path}/`.startsWith(`${link}/`)) return target + path.slice(link.length);
    return followLinks(path, place);
  };
  let lookups = 0;

  return limitUses(uses).flatMap((use) => {
    const { effect, word, cwd, command } = use;
    if (word.text === "" || word.text === "-" || word.text.length > MAX_PATH) return [];
    const named = resolveWord(word, cwd, place);
    if (STREAM.test(named)) return [];
    const isSure = isKnown(word) && !named.includes(UNKNOWN);
    const asksDisk = isSure && lookups < MAX_DISK_LOOKUPS;
    const matched = asksDisk && word.isGlob ? expandGlob(named, place) : [];
    const paths = new Set([named, ...matched]);
    for (const path of word.isGlob ? matched : [named]) {
      if (asksDisk && lookups++ < MAX_DISK_LOOKUPS)
        paths.add(resolvePath(findTarget(use, path, follow), place));
    }
    return [...paths].map((absolute) => ({
      access: effect === "read" ? "read" : "write",
      effect,
      path: displayPath(absolute, place)
        .replace(`/${UNKNOWN}`, (start, at) => (at === 0 ? UNKNOWN : start))
        .replaceAll(UNKNOWN, ELLIPSIS),
      absolute,
      isGuess: Boolean(word.isGuess),
      isGlob: Boolean(word.isGlob) && absolute === named,
      isPrivate: Boolean(word.isPrivate || command?.isPrivate),
      command,
    }));
  });
}
