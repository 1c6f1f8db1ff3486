import { isWindows, type Place, resolvePath } from "../paths";

/** Stands for the repository's root in a command, where `.` would mean something else after a `cd`. */
export const REPO_PLACEHOLDER = "$REPO";

/** Gives a function that takes this machine's folders out of free text: home becomes `~`, and the root `rootAs`. */
export function hideLocalPaths(place: Place, rootAs: string): (text: string) => string {
  const { root, home } = patternsOf(place);
  return (text) =>
    text
      .replace(root ?? NOTHING, (_, slash = "") => (rootAs ? rootAs + slash : slash ? "" : "."))
      .replace(home ?? NOTHING, "~$1");
}

const NOTHING = /(?!)/;

let last: { key: string; root?: RegExp; home?: RegExp } | undefined;

/** One call after another runs in the same repository, so the last patterns are kept. */
function patternsOf(place: Place) {
  const key = `${place.root}\0${place.home}\0${place.cwd}`;
  if (last?.key === key) return last;
  const flags = isWindows(place) ? "gi" : "g";
  const [root, home] = [place.root, place.home].map((folder) => patternOf(resolvePath(folder, place), flags));
  return (last = { key, root, home });
}

function patternOf(folder: string, flags: string): RegExp | undefined {
  if (/^(?:[A-Z]:)?\/$/.test(folder)) return undefined;
  const spellings = folder
    .replace(/[$()*+.?[\\\]^{|}]/g, "\\$&")
    .replaceAll("/", "[\\\\/]")
    .replace(/^([A-Z]):/, "(?:/?$1:|/$1)");
  return new RegExp(`(?:file://|(?<![\\w./-]))${spellings}(?:([\\\\/])|(?![\\w.-]))`, flags);
}
