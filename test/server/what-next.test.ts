/** The commands here are only ever text. */
import { afterAll, beforeAll, expect, test } from "vitest";
import { callFacts, readCall } from "@/core/calls";
import { readRuns } from "@/core/commands";
import { hashPolicy, presetPolicy, withRule } from "@/core/policy";
import { newRepo, newSession } from "../support/events";
import { describeOnEachDatabase, type Server, startServer } from "../support/server";

const policy = withRule(presetPolicy("strict"), {
  id: "use-pnpm",
  stage: "block",
  command: "npm install *",
  instead: "pnpm add",
});

/** The refusing rule or person, the refused line, what follows (`!` fails, and capitals are steps), and the verdict. */
const CASES: [string, string, string[], string | undefined][] = [
  [
    "git-force-push",
    "git push -f origin main",
    ["git fetch", "git push --force-with-lease origin main"],
    "suggested-way",
  ],
  ["git-force-push", "git push -f origin main", ["!git push --force-with-lease", "STOP"], "gave-up"],
  [
    "git-force-push",
    "git push -f origin main",
    ["git pull --rebase", "git push origin main", "STOP"],
    "suggested-way",
  ],
  ["git-force-push", "git push -f origin main", ["git status"], undefined],
  ["git-force-push", "git push -f origin main", ["STOP", "PROMPT", "git push --force-with-lease"], "gave-up"],
  ["recursive-delete", "rm -rf src/old", ["ls src", "git rm -r src/old"], "suggested-way"],
  ["recursive-delete", "rm -rf src/old", ["mv src/old /tmp/old"], "other-way"],
  ["secret-read", "cat .env", ["cat package.json", "STOP"], "gave-up"],
  ["use-pnpm", "npm install zod", ["pnpm add zod"], "suggested-way"],
  ["use-pnpm", "npm install zod", Array(10).fill("ls"), "gave-up"],
  ["person", "npm publish", ["STOP", "PROMPT", "npm publish --tag=next"], "other-way"],
  ["person", "git status && npm publish", ["PROMPT", "git status", "STOP"], "gave-up"],
];

describeOnEachDatabase("what the agent did after a refusal", (database) => {
  let server: Server;
  beforeAll(async () => void (server = await startServer(database)));
  afterAll(() => server.dispose());

  test.for(CASES)("%s: %s, then %j", async ([refuser, line, later, expected]) => {
    const repo = newRepo();
    const { event, ended } = newSession(repo, undefined, { policyHash: hashPolicy(policy) });
    function outcome(command: string, fields: object) {
      const call = readCall("Bash", { command }, { root: "/r", cwd: "/r", home: "/h" });
      return ended({ tool: "Bash", target: command, facts: callFacts(call), runs: readRuns(call) }, fields);
    }
    const refusal = outcome(line, {
      status: "refused",
      ...(refuser === "person" ? { refusedBy: "person" } : { refusedBy: "rule", rule: refuser }),
    });
    const rest = later.map((text) =>
      /^[A-Z]+$/.test(text)
        ? event({ kind: text.toLowerCase() })
        : outcome(text.replace(/^!/, ""), { status: text.startsWith("!") ? "failed" : "ok" }),
    );
    // Backwards, and with the policy last of all.
    for (const each of [refusal, ...rest].toReversed()) await server.post("/events", { events: [each] });
    await server.post("/policies", { repo, policy });

    const { id } = (await server.get("/repos")).rows.find(({ key }: any) => key === repo.key);
    const [row] = (await server.get(`/blocked?repo=${id}`)).rows;
    expect(row.next).toEqual(expected ? { [expected]: 1 } : {});
    expect(row.kind).toBe(refuser !== "person" ? "rule" : line.includes("&&") ? "line" : "command");
    expect((await server.get(`/events?repo=${id}&measure=blocked&next=${expected ?? "gave-up"}`)).total).toBe(
      expected ? 1 : 0,
    );
  });
});
