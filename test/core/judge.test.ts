import { expect, test } from "vitest";
import { callFacts, callFromFacts, readCall } from "@/core/calls";
import { escapePattern, judge } from "@/core/policy";
import { bash, engineOf, guardCases, matchedRules, place, readCase, strict } from "./support";

const matches = (rule, row) => matchedRules(readCase(row), engineOf(rule)).length > 0;
const edit = (file_path) => ({ tool: "Edit", input: { file_path } });

test.each([
  ["npm install *", "npm install", true],
  ["npm install *", "cd web && sudo npm --prefix api i zod", true],
  ["npm install *", 'bash -c "/usr/bin/npm install"', true],
  ["npm install *", "echo npm install; pnpm install; npm install-test", false],
  ["npm install", "npm install zod", false],
  ["npm test *", "npm run test -- cart", true],
  ["npm run test *", "npm run test", true],
  ["npm run deploy*", "npm run deploy:prod -- --now", true],
  ["npm {publish,unpublish} *", "npm unpublish x", true],
  ["git push --tags *", "git -C web push origin --tags", true],
  ["git push * main", "git push -u origin main", true],
  ["git push * main", "git push origin main-2", false],
  ["rm -rf *", "rm -f -r x", true],
  ["rm -rf *", "rm -r x", false],
  ["deploy --env=prod *", "deploy --env prod", true],
  ["sudo *", "true && sudo ls", true],
  ["./scripts/deploy.sh *", "scripts/deploy.sh prod", true],
  ['git commit -m "a b"', "git commit -m 'a b'", true],
  ["* --prod *", "vercel deploy --prod", true],
  ["ls \\*", "ls a", false],
])("command %j on %j: %s", (command, line, expected) => {
  expect(matches({ command }, line)).toBe(expected);
});

test.each([
  ["src/generated/**", edit("/home/dev/shop/src/generated/a/.b.ts"), true],
  ["src/generated/**", "cd src && sed -i s/a/b/ generated/a.ts", true],
  ["src/generated/**", "rm -r src/generated", true],
  ["src/generated/**", "cp src/generated/a.ts b.ts", false],
  ["src/generated", edit("src/generated/a.ts"), true],
  ["./src/*.ts", edit("src/a/b.ts"), false],
  ["package.json", edit("web/package.json"), false],
  ["**/*.{yml,yaml}", edit("/etc/a.yaml"), true],
  ["*/*", edit("~/a"), false],
  ["~/.zshrc", "echo x >> $HOME/.zshrc", true],
  [escapePattern("app/[id]/{a,b}*.tsx"), edit("app/[id]/{a,b}*.tsx"), true],
  [escapePattern("app/[id]/page.tsx"), edit("app/i/page.tsx"), false],
])("write %j on %j: %s", (write, row, expected) => {
  expect(matches({ write }, row)).toBe(expected);
});

test.each([
  ["WebFetch", "WebFetch", true],
  ["mcp__github__delete_*", "mcp__github__delete_file", true],
  ["mcp__github", "mcp__github__get_issue", true],
  ["mcp__github", "mcp__github2__get_issue", false],
])("tool %j on %j: %s", (tool, used, expected) => {
  expect(matches({ tool }, { tool: used, input: {} })).toBe(expected);
});

test.each([
  ["recursive-delete", { command: "rm -rf .generated" }, "sudo rm -fr .generated", false],
  ["recursive-delete", { command: "rm -rf .generated" }, "rm -rf .generated && rm -rf src", true],
  ["recursive-delete", { command: "rm -rf gen/*" }, "rm -rf gen/a src", true],
  ["recursive-delete", { write: "gen" }, "rm -rf gen/a dist", false],
  ["recursive-delete", { write: "gen" }, "rm -rf gen src", true],
  ["sql-destructive", { command: "npx prisma migrate reset *" }, "npx prisma migrate reset -f", false],
  ["secret-read", { read: ".env.test" }, "cat .env.test", false],
  ["secret-read", { read: ".env.test" }, "cat .env.test .env", true],
  ["secret-read", { read: ".env", command: "grep *" }, "cat .env", true],
  ["protected-write", { tool: "Edit" }, edit(".env"), false],
])("%s except %j on %j: %s", (id, exception, row, expected) => {
  expect(matches({ id, except: [exception] }, row)).toBe(expected);
});

test("the strictest stage wins, and every match but `off` is listed", () => {
  const engine = engineOf(
    { id: "any-git", stage: "log", command: "git *" },
    { id: "quiet", stage: "off", command: "git *" },
    { id: "git-force-push", stage: "warn", message: "No.", instead: "Ask." },
  );
  expect(judge(engine, bash("ls; git push -f"))).toEqual({
    stage: "warn",
    matches: [
      { rule: "git-force-push", stage: "warn", part: "git push -f", why: "No.", instead: "Ask." },
      { rule: "any-git", stage: "log", part: "git push -f", why: expect.any(String) },
    ],
  });
  expect(judge(engine, bash("ls"))).toEqual({ stage: "off", matches: [] });
});

test("stored facts get the verdict that the call got", () => {
  const custom = engineOf({ id: "tests", command: "npm test *" }, { id: "json", write: "**/*.json" });
  for (const { tool, input } of guardCases) {
    const call = readCall(tool, input, place);
    const facts = callFacts(call);
    const stored = callFromFacts(tool, facts);
    expect(matchedRules(stored, strict)).toEqual(matchedRules(call, strict));
    if (!facts.isCut)
      expect(matchedRules(stored, custom), JSON.stringify(input)).toEqual(matchedRules(call, custom));
  }
});
