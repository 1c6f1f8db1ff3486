import fc from "fast-check";
import * as v from "valibot";
import { expect, test } from "vitest";
import { callFacts, readCall } from "@/core/calls";
import { readRuns } from "@/core/commands";
import { eventSchema } from "@/core/events/schema";
import { compilePolicy, escapePattern, parsePolicy, readPolicy } from "@/core/policy";
import { RULE_CASES } from "@/core/rules/all-cases";
import { compileSettings } from "@/core/settings";
import { bash, engineOf, guardCases, matchedRules, place } from "./support";

const SEEDED = { seed: 20270103, numRuns: 1500 };

const linesOf = (label, list) =>
  [
    ...guardCases.filter((row) => row.expect === label).map(({ input }) => input.command),
    ...Object.values(RULE_CASES).flatMap((cases) => cases[list]),
  ].filter((line) => typeof line === "string");
const harmful = linesOf("catch", "catches");
const harmless = linesOf("pass", "passes");

const quote = (line) => `'${line.replaceAll("'", "'\\''")}'`;
const wrapper = fc.constantFrom(
  (line) => `bash -c ${quote(line)}`,
  (line) => `sudo -u app sh -lc ${quote(line)}`,
  (line) => `env A=1 timeout 5 nohup bash -c ${quote(line)}`,
  (line) => `eval ${quote(line)}`,
  (line) => `true && ${line}`,
  (line) => `(\n${line}\n) 2>&1 | tail`,
  (line) => `out=$(\n${line}\n)`,
  (line) => `if true; then\n${line}\nfi`,
  (line) => `wrap${line.length}() {\n${line}\n}; wrap${line.length}`,
  (line) => `sh <<'END${line.length}'\n${line}\nEND${line.length}`,
);
const wrapped = (lines) =>
  fc
    .tuple(fc.constantFrom(...lines), fc.array(wrapper, { minLength: 1, maxLength: 3 }))
    .map(([line, wrappers]) => [line, wrappers.reduce((inner, wrap) => wrap(inner), line)]);

test("wrapping a line changes no verdict", () => {
  fc.assert(
    fc.property(wrapped([...harmful, ...harmless]), ([line, outer]) => {
      expect(matchedRules(bash(outer))).toEqual(matchedRules(bash(line)));
    }),
    SEEDED,
  );
});

test("a harmful line that is only mentioned passes", () => {
  for (const line of harmful) {
    expect(
      matchedRules(bash(`git commit -m ${quote(line)}; cat > notes.md <<'NOTE'\n${line}\nNOTE`)),
      line,
    ).toEqual([]);
  }
});

function expectStorable(call) {
  matchedRules(call);
  const record = { tool: "Bash", target: call.line, facts: callFacts(call), runs: readRuns(call, "failed") };
  expect(v.safeParse(eventSchema.entries.call, record).issues).toBeUndefined();
}

test("any text is read, judged and stored within the limits", () => {
  const piece = fc.oneof(
    fc.constantFrom(...[...harmful, ...harmless].flatMap((line) => line.split(" "))),
    fc.constantFrom(..."$( ) ${ } ` ' \" \\ << <<< | & ; \n (( )) [[ ]] { __proto__ constructor".split(" ")),
    fc.string({ unit: "binary", maxLength: 4 }),
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 30 }), fc.constantFrom(" ", ""), (pieces, joint) => {
      const call = bash(pieces.join(joint));
      // Reading gives up its line only if it threw.
      expect(call.line).toBeDefined();
      expectStorable(call);
    }),
    SEEDED,
  );
});

test("any input and any policy are read without a throw", () => {
  fc.assert(
    fc.property(
      fc.constantFrom("Bash", "Grep", "Edit", "Other"),
      fc.jsonValue(),
      fc.string(),
      (tool, value, text) => {
        expectStorable(readCall(tool, { command: value, path: value, glob: text, file_path: value }, place));
        parsePolicy(text);
        const rule = {
          id: "a",
          stage: "block",
          command: text,
          write: text,
          tool: text,
          except: [{ read: text, command: text }],
        };
        const { policy } = readPolicy({ rules: [value, rule] });
        matchedRules(bash("touch a"), compilePolicy(policy));
        compileSettings(policy);
      },
    ),
    SEEDED,
  );
});

test("an escaped path matches itself", () => {
  const name = fc.string({ unit: fc.constantFrom(..."ab*?[]{},\\!()'\" -".split("")), minLength: 1 });
  fc.assert(
    fc.property(name, (text) => {
      const call = readCall("Edit", { file_path: `src/${text}` }, place);
      expect(matchedRules(call, engineOf({ write: escapePattern(`src/${text}`) }))).toEqual(["custom"]);
    }),
    SEEDED,
  );
});

/** Each of these takes minutes or more if its cost is exponential or quadratic, and so would time out. */
const repeat = (text, count) => text.repeat(count);
const numbered = (count, write) => Array.from({ length: count }, (_, index) => write(index)).join("");
test.each([
  ["doubling a variable", `a=xx; ${repeat("a=$a$a; ", 200)}`],
  ["doubling a file", `echo x > a; ${repeat("cat a a > a; ", 200)}`],
  ["doubling an array", `a=(x x); ${repeat('a=("${a[@]}" "${a[@]}"); ', 200)}`],
  ["doubling in code", `python -c "a='xx'; ${repeat("a=a+a; b=[a,a]; ", 20_000)}"`],
  ["nested loops", repeat("for a in 1 2 3 4 5 6 7 8; do ", 40) + "[[ a ]]" + repeat("; done", 40)],
  ["functions that fan out", numbered(40, (n) => `f${n}() { f${n + 1}; f${n + 1}; }; `) + "f0"],
  ["a script that runs itself", "echo 'sh a; sh a' > a; sh a"],
  ["a trap that sets itself", `t='trap "$t" EXIT; trap "$t" INT'; eval "$t"`],
  ["braces", `echo ${repeat("{a,b}", 5000)} ${repeat("{a,b}{a,b}{a,b}{a,b} ", 20_000)}`],
  ["unclosed substitutions", repeat("$(", 400_000)],
  ["unclosed expansions", repeat("${a:-", 100_000)],
  ["wrappers", repeat("sudo ", 100_000)],
  ["a long pipe", `curl x${repeat(" | sh", 100_000)}`],
  ["nested xargs", `echo ${repeat("a ", 5000)}${repeat("| xargs echo ", 5000)}`],
  ["many variables", numbered(30_000, (n) => `export v${n}=1; (a || b); `)],
  ["many folders", repeat("cd a; cat b; ", 50_000)],
  ["many find actions", `find ${repeat("a ", 3000)}${repeat("-delete -exec rm {} + ", 1400)}`],
  ["many links", repeat("ln -s a b; cat b; ", 30_000)],
  ["SQL", `psql -c "${repeat("do update a ) delete ", 40_000)}"`],
  ["unclosed code", `node -e '${repeat('(["\\"/*', 100_000)}'`],
  ["chained code", `node -e '${repeat("eval(a).b().", 30_000)}'`],
  ["one long word", `cat ${repeat("a", 900_000)}; git checkout ${repeat(".a", 40_000)}-`],
])("%s cannot hang the engine", (_, line) => {
  const call = bash(`git push -f; ${line}`);
  expect(matchedRules(call)).toContain("git-force-push");
  expectStorable(call);
});

test("no pattern can hang the engine", () => {
  const stars = `${repeat("*a", 400)}b`;
  const engine = engineOf({
    command: [`echo ${stars}`, `echo ${repeat("* a ", 200)}b`],
    read: [stars, `${repeat("**/a/", 150)}b`],
  });
  const line = `echo ${repeat("a", 100_000)} ${repeat("a ", 5000)}; cat ${repeat("a", 4000)} ${repeat("a/", 2000)}`;
  expect(matchedRules(bash(line), engine)).toEqual([]);
});
