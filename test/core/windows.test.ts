import { describe, expect, test } from "vitest";
import { readCall } from "@/core/calls";
import { displayPath } from "@/core/paths";
import { RULE_CASES } from "@/core/rules/all-cases";
import { bash, engineOf, guardCases, matchedRules, place } from "./support";

const windows = {
  root: "C:\\Users\\dev\\shop",
  cwd: "c:\\users\\DEV\\shop",
  home: "C:\\Users\\dev",
  stateDir: "C:\\Users\\dev\\.local\\state\\hookline",
  tmpdir: "C:\\Users\\dev\\AppData\\Local\\Temp",
};

test.each([
  [place, "/home/dev/shop", ""],
  [place, "src/../a//b/", "a/b"],
  [place, "/home/dev/shop-2/a", "~/shop-2/a"],
  [place, "..", "~"],
  [place, "/home/Dev/a\\b", "/home/Dev/a\\b"],
  [windows, "c:\\USERS\\dev\\Shop\\src\\Cart.js", "src/Cart.js"],
  [windows, "/c/Users/dev/shop/src", "src"],
  [windows, "\\\\?\\C:\\Users\\dev\\.ssh", "~/.ssh"],
  [windows, "..\\..\\..\\..\\a", "C:/a"],
  [windows, "d:/data", "D:/data"],
])("displays path %#", (at, path, shown) => {
  expect(displayPath(path, at)).toBe(shown);
});

const rows = [
  ...guardCases,
  ...Object.values(RULE_CASES)
    .flatMap(({ catches, passes }) => [...catches, ...passes])
    .map((row) => (typeof row === "string" ? { tool: "Bash", input: { command: row } } : row)),
];

const inRepo = (paths) => paths.filter((path) => !/^[/~…]|^C:/.test(path));
const summarise = (call) => ({
  rules: matchedRules(call),
  reads: inRepo(call.reads),
  writes: inRepo(call.writes),
});

describe.each(["/c/Users/dev", "C:/Users/dev"])("with home spelled %s in Bash", (home) => {
  test("every case has the verdict and repository paths of its POSIX twin", () => {
    for (const { tool, input } of rows) {
      const twin = { ...input };
      if (input.command) twin.command = input.command.replaceAll("/home/dev", home).replaceAll("\n", "\r\n");
      for (const key of ["file_path", "notebook_path", "path"].filter((name) => input[name])) {
        twin[key] = input[key].replace("/home/dev", "C:/Users/dev").replaceAll("/", "\\");
      }
      expect(summarise(readCall(tool, twin, windows)), JSON.stringify(twin)).toEqual(
        summarise(readCall(tool, input, place)),
      );
    }
  });
});

test.each([
  ['rm -rf "C:\\Users\\dev\\shop\\src"', ["recursive-delete"]],
  ["rm -rf 'C:\\Users\\dev\\shop\\dist' \"$TEMP/x\"", []],
  ['rm -rf "$TEMP"', ["recursive-delete"]],
  ['cat "$USERPROFILE\\.AWS\\Credentials"', ["secret-read"]],
  ['"C:\\Program Files\\Git\\bin\\git.exe" push -f', ["git-force-push"]],
])("%j matches %j", (line, rules) => {
  expect(matchedRules(bash(line, windows))).toEqual(rules);
});

test("path patterns ignore case only on Windows", () => {
  const engine = engineOf({ write: "src/Generated/**" });
  const edit = (at) => matchedRules(readCall("Edit", { file_path: "SRC/generated/a.ts" }, at), engine);
  expect([edit(windows), edit(place)]).toEqual([["custom"], []]);
});
