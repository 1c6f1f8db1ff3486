export { expandBraces, MAX_BRACE_ALTERNATIVES } from "./braces";
export { compilePathPattern, spellPathPattern, type PathMatcher } from "./path-pattern";
export {
  baseName,
  displayPath,
  folderName,
  isInRepo,
  isWindows,
  pathBelow,
  resolvePath,
  type Place,
} from "./place";
export {
  ANY_ITEMS,
  compileWildcard,
  escapePattern,
  hasWildcard,
  matchesSequence,
  unescapePattern,
  type Matcher,
} from "./wildcard";
