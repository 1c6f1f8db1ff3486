/** Where a call runs. Every path is absolute, in the platform's own spelling. */
export interface Place {
  /** The repository's root. */
  root: string;
  cwd: string;
  home: string;
  tmpdir?: string;
  /** Hookline's private folder, which holds its credentials and spool. */
  stateDir?: string;
  /** The path with its symlinks followed. May throw or return nothing where there is no such file. */
  realpath?(path: string): string | undefined;
  /** What is at a path. Without it, rules go by how the name looks. */
  kindOf?(path: string): "file" | "folder" | undefined;
  /** The names in a folder, for expanding globs. Without it, rules go by the glob's text. */
  listFolder?(path: string): string[] | undefined;
}

const DRIVE = /^[a-z]:(?:[\\/]|$)/i;
/** A segment that is empty, `.` or `..`. */
const UNRESOLVED = /\/\.{0,2}(?:\/|$)/;

export function isWindows(place: Place): boolean {
  return DRIVE.test(place.root) || place.root.startsWith("\\\\") || DRIVE.test(place.home);
}

function respellWindowsPath(path: string): string {
  return path
    .replaceAll("\\", "/")
    .replace(/^\/\/[?.]\/(?=[a-z]:)/i, "")
    .replace(/^(?:(?:\/cygdrive)?\/([a-z])|([a-z]):)(?:\/|$)/i, (_, mounted?: string, drive?: string) =>
      `${mounted ?? drive}:/`.toUpperCase(),
    );
}

/** The absolute path with forward slashes and no `.` or `..`. A Windows one starts like `C:/`. */
export function resolvePath(path: string, place: Place, from = place.cwd): string {
  const hasDrives = isWindows(place);
  if (!hasDrives && path.startsWith("/") && !UNRESOLVED.test(path)) return path;
  const respell = hasDrives ? respellWindowsPath : String;
  let full = respell(path);
  if (full === "~" || full.startsWith("~/")) full = respell(place.home) + full.slice(1);
  if (!full.startsWith("/") && !(hasDrives && DRIVE.test(full))) full = `${respell(from)}/${full}`;

  const drive = hasDrives && DRIVE.test(full) ? full.slice(0, 2) : "";
  const segments: string[] = [];
  for (const segment of full.slice(drive.length).split("/")) {
    if (segment === "..") segments.pop();
    else if (segment !== "" && segment !== ".") segments.push(segment);
  }
  return `${drive}/${segments.join("/")}`;
}

/** The rest of a resolved path below a folder: "" for the folder itself, nothing if it lies elsewhere. */
export function pathBelow(folder: string, absolute: string, place: Place): string | undefined {
  const resolved = resolvePath(folder, place);
  const prefix = resolved.endsWith("/") ? resolved : `${resolved}/`;
  const start = `${absolute}/`.slice(0, prefix.length);
  const isBelow = isWindows(place) ? start.toLowerCase() === prefix.toLowerCase() : start === prefix;
  return isBelow ? absolute.slice(prefix.length) : undefined;
}

/** Relative to the repository ("" for its root), else `~/…`, else absolute. Always with forward slashes. */
export function displayPath(path: string, place: Place): string {
  const absolute = resolvePath(path, place);
  const inRepo = pathBelow(place.root, absolute, place);
  if (inRepo !== undefined) return inRepo;
  const inHome = pathBelow(place.home, absolute, place);
  if (inHome === undefined) return absolute;
  return inHome === "" ? "~" : `~/${inHome}`;
}

/** Whether a display path lies in the repository. */
export function isInRepo(path: string): boolean {
  return !/^(?:\/|~(?:\/|$)|[A-Z]:\/)/.test(path);
}

export function baseName(path: string): string {
  return path.split("/").findLast((segment) => segment !== "") ?? "";
}

export function folderName(path: string): string {
  const slash = path.lastIndexOf("/", path.length - 2);
  return slash < 0 ? "." : path.slice(0, slash) || "/";
}
