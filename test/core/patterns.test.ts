import { expect, test } from "vitest";
import { readPolicy } from "@/core/policy";
import { bash, engineOf, matchedRules } from "./support";

test.each([
  [{ command: "./deploy.sh *" }, "bash -x scripts/deploy.sh prod", true],
  [{ command: "./deploy.sh *" }, "bash -n deploy.sh", false],
  [{ command: "./deploy.sh *" }, "cat deploy.sh", false],
  [{ command: "tools/seed.py *" }, "python3 tools/seed.py", true],
  [{ command: "git push * main" }, "git push origin main -u", true],
  [{ command: "git push * main" }, "git push origin next -u", false],
  [{ write: "app/[id]/page.tsx" }, "touch 'app/[id]/page.tsx'", true],
  [{ write: "app/[...slug]" }, "touch 'app/[...slug]/page.tsx'", true],
  [{ write: "app/[id]" }, "touch app/new/page.tsx", false],
])("%j on %j matches: %j", (rule, line, matches) => {
  expect(matchedRules(bash(line), engineOf(rule))).toEqual(matches ? ["custom"] : []);
});

test.each([
  { write: "src\\generated\\**" },
  { read: "../other/**" },
  { write: ["src/**", "!src/a.ts"] },
  { read: "$HOME/.zshrc" },
  { write: "Edit(src/**)" },
  { write: "src/** " },
  { tool: "Edit, Write" },
  { tool: "Edit|Write" },
  { tool: "WebFetch", except: [{ tool: "WebFetch(domain:example.com)" }] },
])("says that %j can never match", (rule) => {
  const { problems } = readPolicy({ rules: [{ id: "custom", stage: "block", ...rule }] });
  expect(problems).toEqual([expect.stringContaining("can never match")]);
});
