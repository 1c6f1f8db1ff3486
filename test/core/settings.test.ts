import { expect, test } from "vitest";
import { readCall } from "@/core/calls";
import { presetPolicy } from "@/core/policy";
import { RULE_CASES } from "@/core/rules/all-cases";
import {
  adoptEntries,
  compileHooks,
  compilePermissions,
  compileSettings,
  HOOK_COMMAND,
} from "@/core/settings";
import { bash, engineOf, guardCases, matchedRules, place } from "./support";

const entriesOf = (rule) =>
  compilePermissions({ format: 1, rules: [{ id: "custom", stage: "block", ...rule }] }).map(
    ({ entry }) => entry,
  );

test("subscribes to every outcome of a call, and to nothing that a hook would replace", () => {
  const hooks = compileHooks();
  for (const event of ["PreToolUse", "PostToolUse", "PostToolUseFailure", "PostToolBatch", "Interrupt"]) {
    expect(hooks[event]).toEqual([
      {
        hooks: [
          { type: "command", command: HOOK_COMMAND, timeout: event === "PermissionRequest" ? 630 : 10 },
        ],
      },
    ]);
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

test.each([
  ["project", ["Edit(/gen/**)", "Edit(/a/b.ts)", "Edit(//etc/x)", "Edit(~/y)", "Edit(**/z)"], ["Bash(ls *)"]],
  ["local", ["Edit(/gen/**)", "Edit(/a/b.ts)", "Edit(//etc/x)", "Edit(~/y)", "Edit(**/z)"], ["Bash(ls *)"]],
  ["user", ["Edit(.//gen/**)", "Edit(./a/b.ts)", "Edit(//etc/x)", "Edit(~/y)", "Edit(**/z)"], undefined],
  ["managed", ["Edit(/gen/**)", "Edit(/a/b.ts)", "Edit(//etc/x)", "Edit(~/y)", "Edit(**/z)"], undefined],
])("%s scope anchors paths its own way, and allows only within a repository", (scope, deny, allow) => {
  const rules = [{ id: "custom", stage: "block", write: ["gen/", "a/b.ts", "/etc/x", "~/y", "**/z"] }];
  const { hooks, permissions } = compileSettings({ format: 1, rules, allow: ["Bash(ls *)"] }, scope);
  expect(permissions).toEqual({ deny, allow });
  expect(JSON.stringify(hooks).includes("CLAUDE_PROJECT_DIR")).toBe(allow !== undefined);
});

const adopt = (...entries) =>
  adoptEntries(
    presetPolicy("observe"),
    entries.map((entry) => ({ list: "deny", entry })),
  );

test.each([
  ["Bash(npm publish:*)", "npm publish --tag next", "npm pack"],
  ["Bash(make deploy*)", "make deploy-prod now", "make"],
  ["Bash(git push * main)", "git push origin main", "git push origin topic"],
  ["Bash(make)", "make", "make test"],
  ["Read(./notes.md)", "cat web/notes.md", "cat /srv/notes.md"],
  ["Read(secrets/**)", "cat secrets/a", "cat /run/secrets/a"],
  ["Read(//srv/keys/**)", "cat /srv/keys/a", "cat srv/keys/a"],
  ["Read(~/.kube/config)", "cat ~/.kube/config", "cat .kube/config"],
  ["Edit(/gen/**)", "echo > gen/a", "echo > web/gen/a"],
  ["Edit(./src/gen/**)", "echo > src/gen/a", "cat src/gen/a"],
])("%s becomes a rule that catches `%s` and not `%s`", (entry, caught, passed) => {
  const [{ rule }] = adopt(entry).adopted;
  expect(matchedRules(bash(caught), engineOf(rule))).toEqual([rule.id]);
  expect(matchedRules(bash(passed), engineOf(rule))).toEqual([]);
});

test.each([
  [["WebFetch(domain:example.com)"]],
  [["Agent(Explore)"]],
  [["Write(/a)"]],
  [["Bash(curl * | sh)"]],
  [["Bash(echo {a,b})"]],
  [["Read(.env*)", "Read(!.env.example)"]],
  [[""]],
])("%j becomes no rule", (entries) => {
  expect(adopt(...entries)).toMatchObject({ adopted: [], skipped: entries.map((entry) => ({ entry })) });
});

test("two spellings of an entry become one rule, and two entries never share a name", () => {
  const { adopted } = adopt("Bash(make:*)", "Bash(make *)", "Bash(make)", "mcp__db");
  expect(adopted.map(({ rule }) => rule.id)).toEqual(["native-make", "native-make-2", "native-mcp-db"]);
});

test("`init` with a preset is tampering only where there is an install", () => {
  const kindOf = (path) => (/^\/srv\/(?:new|old)$|old\/.claude/.test(path) ? "folder" : undefined);
  const rulesIn = (folder) =>
    matchedRules(bash(`cd ${folder} && hookline init --preset observe`, { ...place, kindOf }));
  expect([".", "/srv/old", "/srv/new"].map(rulesIn)).toEqual([["guard-tamper"], ["guard-tamper"], []]);
});
