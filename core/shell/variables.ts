import type { ParameterOperation } from "unbash";
import { compileWildcard, isWindows, resolvePath, type Place } from "../paths";
import type { Context } from "./scope";
import { isKnown, literal, unknown, withText, type Word } from "./word";

export function tempFolder(place: Place): string {
  return resolvePath(place.tmpdir ?? "/tmp", place);
}

/** The variables whose value follows from where the call runs. */
export function presetVariable(name: string, cwd: string, place: Place): string | undefined {
  switch (name) {
    case "HOME":
    case "USERPROFILE":
      return resolvePath(place.home, place);
    case "PWD":
      return cwd;
    case "CLAUDE_PROJECT_DIR":
      return resolvePath(place.root, place);
    case "TMPDIR":
      return tempFolder(place);
    case "TEMP":
    case "TMP":
      return isWindows(place) ? tempFolder(place) : undefined;
    case "APPDATA":
    case "LOCALAPPDATA":
      return isWindows(place)
        ? resolvePath(`~/AppData/${name === "APPDATA" ? "Roaming" : "Local"}`, place)
        : undefined;
    case "SHELL":
    case "BASH":
      return "/bin/bash";
    case "XDG_CONFIG_HOME":
      return resolvePath("~/.config", place);
    case "CLAUDE_CONFIG_DIR":
      return resolvePath("~/.claude", place);
    case "KUBECONFIG":
      return resolvePath("~/.kube/config", place);
    case "HOOKLINE_HOME":
      return place.stateDir && resolvePath(place.stateDir, place);
    // Some number, and never empty, which is all that a path needs of it.
    case "$":
    case "RANDOM":
      return "0";
    default:
      return undefined;
  }
}

/** A variable's values, or nothing if the line did not set it. */
export function lookUp(name: string, { scope, reader }: Context): readonly Word[] | undefined {
  if (/^[1-9]\d*$/.test(name)) {
    const parameters = scope.variables.get("@");
    return parameters && [parameters[Number(name) - 1] ?? literal("")];
  }
  const assigned = scope.variables.get(name === "*" ? "@" : name);
  if (assigned) return assigned.map((word) => ({ ...word, usesVariable: true }));
  const preset = name === "OLDPWD" ? scope.earlierCwds.at(-1) : presetVariable(name, scope.cwd, reader.place);
  return preset === undefined ? undefined : [literal(preset)];
}

/** Longer values are not paths, and trying each of their lengths would be slow. */
const MAX_TRIMMED = 512;

function trim(value: Word, operator: string, pattern: Word): Word {
  const { text } = value;
  if (!isKnown(pattern) || text.length > MAX_TRIMMED || pattern.text.length > MAX_TRIMMED) return unknown();
  const matches = compileWildcard(pattern.text);
  for (let step = 0; step <= text.length; step++) {
    const length = operator.length === 2 ? text.length - step : step;
    const split = operator.startsWith("#") ? length : text.length - length;
    const [start, end] = [text.slice(0, split), text.slice(split)];
    if (operator.startsWith("#") ? matches(start) : matches(end)) {
      return withText(value, operator.startsWith("#") ? end : start);
    }
  }
  return value;
}

/** The values of `${name:-default}`, `${name%.ts}` and the like. `operand` is the operation's own word. */
export function applyOperation(
  values: readonly Word[] | undefined,
  operation: ParameterOperation,
  operand: Word,
): readonly Word[] | undefined {
  if (operation.type === "Remove") return values?.map((value) => trim(value, operation.operator, operand));
  if (operation.type !== "Default") return undefined;
  if (operation.operator.endsWith("?")) return values;
  const isSet = values?.some(({ text }) => text !== "");
  if (operation.operator.endsWith("+")) return values && [isSet ? operand : literal("")];
  return isSet ? values : [{ ...operand, isGuess: values === undefined }];
}
