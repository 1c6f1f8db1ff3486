import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { answerFor, correctCall } from "@/core/claude-code";
import { compilePolicy, judge, readPolicy } from "@/core/policy";
import { bash } from "./support";

const LEASE = { "--force": "--force-with-lease", "-f": "--force-with-lease" };
const lease = { id: "git-force-push", stage: "block", rewrite: LEASE };
const pnpm = {
  id: "use-pnpm",
  stage: "warn",
  command: "npm install *",
  rewrite: { "npm install": "pnpm add", "--save-dev": "-D" },
};
const verify = { id: "skip-checks", stage: "block", rewrite: { "--no-verify": "" } };
const noSudo = { id: "no-sudo", stage: "block", command: "sudo *", rewrite: { sudo: "" } };

function correct(command: string, rules: object[] = [lease, pnpm, verify, noSudo], native: any[] = []) {
  const { policy, problems } = readPolicy({ format: 1, rules });
  expect(problems).toEqual([]);
  const [engine, call] = [compilePolicy(policy!), bash(command)];
  const judged = { call, input: { command }, verdict: judge(engine, call) };
  return correctCall(judged, { engine, policy: policy! }, () => native);
}

describe("a rule corrects only the words of the command that it matched", () => {
  test.each([
    ["git push --force", "git push --force-with-lease"],
    ["git  push   origin main -f  # --force", "git  push   origin main --force-with-lease  # --force"],
    ["rm -f x && git push -f 2>&1 | tail -f", "rm -f x && git push --force-with-lease 2>&1 | tail -f"],
    [
      `git commit -m "git push --force" && git push --force`,
      `git commit -m "git push --force" && git push --force-with-lease`,
    ],
    ["git push -f a; git push -f b", "git push --force-with-lease a; git push --force-with-lease b"],
    ["git push -n -f; git push -f", "git push -n -f; git push --force-with-lease"],
    ["A=1 timeout -f 9 git -C web push -f", "A=1 timeout -f 9 git -C web push --force-with-lease"],
    ['git push -f origin "$(git branch)"', 'git push --force-with-lease origin "$(git branch)"'],
    ["out=$(git push -f)", "out=$(git push --force-with-lease)"],
    ["for r in a b; do git push $r -f; done", "for r in a b; do git push $r --force-with-lease; done"],
    ["echo 한글😀; git push \\\n  --force", "echo 한글😀; git push \\\n  --force-with-lease"],
    ["cat <<E\ngit push -f\nE\ngit push -f", "cat <<E\ngit push -f\nE\ngit push --force-with-lease"],
    ["cd web && npm install --save-dev zod", "cd web && pnpm add -D zod"],
    ["npm install zod && git push -f", "pnpm add zod && git push --force-with-lease"],
    ["git commit --no-verify -m 'no --no-verify'", "git commit -m 'no --no-verify'"],
    ["git commit -m x --no-verify", "git commit -m x"],
    ["sudo make install", "make install"],
  ])("%j", (command, expected) => {
    expect(correct(command)).toMatchObject({ stage: "warn", rewritten: { command: expected } });
  });

  test("whatever stands around it", () => {
    const harmless = fc.constantFrom(
      "ls -f",
      "echo '--force'",
      'echo "git push -f"',
      "(cd a)",
      "x=-f",
      "echo é😀",
    );
    const joint = fc.constantFrom(" && ", ";", "\n", "  ||\t", " | ");
    const part = fc.array(
      fc.tuple(harmless, joint).map((pair) => pair.join("")),
      { maxLength: 5 },
    );
    fc.assert(
      fc.property(part, part, (before, after) => {
        const line = (flag: string) => `${before.join("")}git push ${flag} o; ${after.join("")}true`;
        expect(correct(line("-f")).rewritten?.command).toBe(line("--force-with-lease"));
      }),
      { seed: 6 },
    );
  });
});

describe("a rule acts at its stage where it cannot correct a line safely", () => {
  test.each([
    "git push -fu origin main",
    "git push origin +main",
    "git push -f --mirror",
    "git push -f a; git push origin +main",
    'git push "--force"',
    "F=--force; git push $F",
    "bash -c 'git push --force'",
    "eval git push --force",
    "ssh host git push --force",
    "git push -o -f -f",
    "echo a\r\ngit push -f",
    "echo `echo \\`git push -f\\``",
    "cat <<E\n$(git push -f)\nE",
    "git push -f; if",
  ])("%j", (command) => {
    const { stage, rewritten, matches } = correct(command, [lease]);
    expect([stage, rewritten]).toEqual(["block", undefined]);
    expect(matches[0]?.whyNotRewritten).toBeTruthy();
  });

  test("as when the same words also run an excused command", () => {
    const rule = { ...lease, except: [{ command: "git push scratch *" }] };
    expect(correct("for r in scratch origin; do git push $r -f; done", [rule]).stage).toBe("block");
    expect(correct("git push scratch -f; git push origin -f", [rule]).rewritten?.command).toBe(
      "git push scratch -f; git push origin --force-with-lease",
    );
  });

  test("or when nothing of the command would be left", () => {
    expect(correct("sudo").rewritten).toBeUndefined();
  });
});

describe("stages and other rules", () => {
  const outcome = (...args: Parameters<typeof correct>) => {
    const { stage, rewritten } = correct(...args);
    return [stage, rewritten?.command];
  };
  const FIXED = "git push --force-with-lease";
  const other = (stage: string, command: string) => ({ id: "other", stage, command });

  test.each([
    ["log", [{ ...lease, stage: "log" }], "log", undefined],
    ["warn", [{ ...lease, stage: "warn" }], "warn", FIXED],
    ["ask", [{ ...lease, stage: "ask" }], "ask", FIXED],
    ["another blocks the original", [lease, other("block", "git push -f *")], "block", undefined],
    ["another asks about the original", [lease, other("ask", "git push -f *")], "ask", FIXED],
    ["another asks about the result", [lease, other("ask", `${FIXED} *`)], "ask", FIXED],
    [
      "another blocks the result",
      [{ ...lease, stage: "warn" }, other("block", `${FIXED} *`)],
      "warn",
      undefined,
    ],
    [
      "two make one correction",
      [lease, { ...other("block", "git push -f *"), rewrite: LEASE }],
      "warn",
      FIXED,
    ],
    [
      "two undo each other",
      [lease, { ...other("block", `${FIXED} *`), rewrite: { "--force-with-lease": "-f" } }],
      "block",
      undefined,
    ],
  ])("%s", (_name, rules, stage, command) => {
    expect(outcome("git push -f", rules)).toEqual([stage, command]);
  });

  test("a native entry that someone wrote for the original still has its say", () => {
    const withEntry = (list: string, entry: string) => outcome("git push -f", [lease], [{ list, entry }]);
    expect(withEntry("deny", "Bash(git push -f *)")).toEqual(["warn", FIXED]);
    expect(withEntry("ask", "Bash(git push -f *)")).toEqual(["ask", FIXED]);
    expect(withEntry("deny", "Bash(git push -f)")).toEqual(["block", undefined]);
    expect(withEntry("ask", "Bash(git push *)")).toEqual(["warn", FIXED]);
  });
});

test("the answer keeps the rest of the input, makes no decision, and shows no secret", () => {
  const secret = ["ghp", "a1B2".repeat(9)].join("_");
  const command = `git push -f https://x:${secret}@example.com/a.git`;
  const answer = answerFor(correct(command), { command, timeout: 5 });
  expect(answer?.hookSpecificOutput).toEqual({
    hookEventName: "PreToolUse",
    additionalContext: answer?.systemMessage,
    updatedInput: { command: command.replace("-f", "--force-with-lease"), timeout: 5 },
  });
  expect(answer?.systemMessage).toContain("-f → --force-with-lease");
  expect(answer?.systemMessage).not.toContain(secret);
});

test.each([
  [{ "-f": "; ls" }],
  [{ "-f": "$(ls)" }],
  [{ "-f": "a\nb" }],
  [{ " ": "a" }],
  [{}],
  [["-f"]],
  ["-f"],
])("the rewrite %j is refused", (rewrite) => {
  expect(readPolicy({ format: 1, rules: [{ ...lease, rewrite }] }).problems).toEqual([
    expect.stringMatching(/"rewrite.*" must/),
  ]);
});
