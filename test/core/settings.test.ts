import { expect, test } from "vitest";
import { readCall } from "@/core/calls";
import { presetPolicy } from "@/core/policy";
import { RULE_CASES } from "@/core/rules/all-cases";
import { compileHooks, compilePermissions, compileSettings, HOOK_COMMAND } from "@/core/settings";
import { bash, guardCases, matchedRules, place } from "./support";

const entriesOf = (rule) =>
  compilePermissions({ format: 1, rules: [{ id: "custom", stage: "block", ...rule }] }).map(
    ({ entry }) => entry,
  );

test("subscribes to every outcome of a call, and to nothing that a hook would replace", () => {
  const hooks = compileHooks();
  for (const event of ["PreToolUse", "PostToolUse", "PostToolUseFailure", "PostToolBatch", "Interrupt"]) {
    expect(hooks[event]).toEqual([{ hooks: [{ type: "command", command: HOOK_COMMAND, timeout: 10 }] }]);
  }
  expect(Object.keys(hooks).filter((event) => /Worktree|MessageDisplay/.test(event))).toEqual([]);
});

test("only `block` and `ask` compile to permissions", () => {
  expect(compileSettings(presetPolicy("observe"))).toEqual({ hooks: compileHooks() });
  const { deny, ask } = compileSettings(presetPolicy("strict")).permissions;
  expect(deny).toEqual(
    expect.arrayContaining(["Bash(git push --force *)", "Bash(git push -f *)", "Read(**/.env)"]),
  );
  expect(ask).toContain("Bash(git reset --hard *)");
});

test.each([
  [
    { command: ["npm {i,install} *", "make deploy*"] },
    ["Bash(npm i *)", "Bash(npm install *)", "Bash(make deploy*)"],
  ],
  [{ command: ["rm a* b", "ls \\*", 'echo "a b"', "* --prod"] }, []],
  [
    { write: ["gen/", "./a.json", "**/*.pb.go", "src/*"] },
    ["Edit(/gen/**)", "Edit(/a.json)", "Edit(**/*.pb.go)"],
  ],
  [{ read: ["/etc/shadow", "~/.zshrc"] }, ["Read(//etc/shadow)", "Read(~/.zshrc)"]],
  [{ tool: ["WebFetch", "mcp__db__*", "mcp__db__drop_*", "Edit"] }, ["WebFetch", "mcp__db__*"]],
  [
    { command: ["npm publish *", "npm install *"], except: [{ command: "npm i -g x" }] },
    ["Bash(npm publish *)"],
  ],
  [{ write: ["gen/**", "api/**"], except: [{ write: "gen/README.md" }] }, ["Edit(/api/**)"]],
  [{ write: "gen/**", except: [{ command: "protoc *" }] }, []],
  [{ write: "gen/**", command: "make *", except: [{ tool: "Write" }] }, ["Bash(make *)"]],
  [{ tool: "Bash", except: [{ command: "ls *" }] }, []],
  [
    { id: "git-force-push", except: [{ command: "git push origin scratch --force" }] },
    ["Bash(git push -f *)", "Bash(git push --mirror *)"],
  ],
])("%j compiles to %j", (rule, entries) => {
  expect(entriesOf(rule)).toEqual(entries);
});

test("an excused file loses its own entry and no other", () => {
  const entries = entriesOf({ id: "secret-read", except: [{ read: "web/.env.local" }] });
  expect(entries).toContain("Read(**/.env)");
  expect(entries).not.toContain("Read(**/.env.local)");
});

const builtinEntries = compilePermissions(presetPolicy("strict")).map(({ rule, entry }) => [
  rule,
  .../^(\w+)\((.*)\)$/.exec(entry).slice(1),
]);

test.each(builtinEntries)("%s catches what its entry %s(%s) stops", (rule, tool, pattern) => {
  const call =
    tool === "Bash"
      ? bash(pattern.replace("*", "sdx"))
      : readCall(tool, { file_path: pattern.replace(/^\//, "").replace("**", "a") }, place);
  expect(matchedRules(call)).toContain(rule);
});

test("no Bash entry stops a harmless command, but for a dry run", () => {
  const stops = builtinEntries
    .filter(([, tool]) => tool === "Bash")
    .map(
      ([, , pattern]) =>
        new RegExp(`^${pattern.replaceAll(".", "\\.").replace(/ \*$/, "( [^]+)?").replace("*", ".*")}$`),
    );
  const harmless = [
    ...guardCases.filter((row) => row.expect === "pass").map(({ input }) => input.command),
    ...Object.values(RULE_CASES).flatMap(({ passes }) => passes),
  ].filter((line) => typeof line === "string" && !/dry-?run|-help|preview/.test(line));
  const commands = harmless.flatMap((line) => bash(line).commands.map(({ argv }) => argv.join(" ")));
  expect(commands.filter((command) => stops.some((stop) => stop.test(command)))).toEqual([]);
});
