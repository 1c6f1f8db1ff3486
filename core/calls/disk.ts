import { compileWildcard, hasWildcard, pathBelow, resolvePath, type Place } from "../paths";

/** The injected look-ups may throw, as Node's do for a missing file. No answer is never an error here. */
export function lookAtDisk<Answer>(look: () => Answer): Answer | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

const MAX_MATCHES = 200;

/** The files that a glob matches now. `**` is left alone, since following it could walk a whole disk. */
export function expandGlob(absolute: string, place: Place): string[] {
  if (!place.listFolder || absolute.includes("**")) return [];
  const [start = "", ...names] = absolute.split("/");
  let paths = [start];
  for (const name of names) {
    if (!hasWildcard(name)) {
      paths = paths.map((path) => `${path}/${name}`);
      continue;
    }
    const matches = compileWildcard(name);
    paths = paths
      .flatMap((path) =>
        (lookAtDisk(() => place.listFolder?.(`${path}/`)) ?? [])
          .filter((entry) => matches(entry) && (name.startsWith(".") || !entry.startsWith(".")))
          .map((entry) => `${path}/${entry}`),
      )
      .slice(0, MAX_MATCHES);
  }
  return hasWildcard(names.at(-1) ?? "")
    ? paths
    : paths.filter((path) => lookAtDisk(() => place.kindOf?.(path)));
}

/** The real path of the nearest folder that exists, with the rest after it: a new file follows links too. */
function findRealPath(absolute: string, place: Place): string {
  for (let end = absolute.length, tries = 0; end > 0 && tries < MAX_MISSING_FOLDERS; tries++) {
    const start = absolute.slice(0, end);
    const real = lookAtDisk(() => place.realpath?.(start));
    if (real) return resolvePath(real + absolute.slice(end), place);
    end = absolute.lastIndexOf("/", end - 1);
  }
  return absolute;
}

const MAX_MISSING_FOLDERS = 8;

/** Where a path leads. The root and home keep the spelling that `place` gives them, even behind a link. */
export function followLinks(absolute: string, place: Place): string {
  if (!place.realpath || /^\/(?:dev|proc)\//.test(absolute)) return absolute;
  const real = findRealPath(absolute, place);
  if (real === absolute) return absolute;
  for (const folder of [place.root, place.home, place.tmpdir ?? "/tmp", "/tmp"]) {
    const below = pathBelow(findRealPath(resolvePath(folder, place), place), real, place);
    if (below !== undefined) return resolvePath(`./${below}`, place, resolvePath(folder, place));
  }
  return real;
}
