import { readdirSync, readFileSync } from "node:fs";
import fc from "fast-check";
import * as v from "valibot";
import { describe, expect, test } from "vitest";
import { callFacts } from "@/core/calls";
import { correctCall, readFailure, readPayload, recordPayload } from "@/core/claude-code";
import { readRuns } from "@/core/commands";
import { packFacts, unpackFacts } from "@/core/events/pack-facts";
import { eventSchema } from "@/core/events/schema";
import { excerptForModel, readFindings } from "@/core/gates";
import { compilePathPattern } from "@/core/paths";
import { compilePolicy, formatPolicy, hashPolicy, judge, parsePolicy, presetPolicy } from "@/core/policy";
import { compileTeamPatterns, readTeamPatterns, redact } from "@/core/redaction";
import { RULE_CASES } from "@/core/rules/all-cases";
import { isDestructiveSql } from "@/core/rules/sql";
import { compileSettings, mergeSettings, SettingsDocument } from "@/core/settings";
import { loadSettings } from "@/core/settings/load-settings";
import { readRow, Replay } from "@/core/transcripts";
import { bash, place, readCases, strict } from "../core/support";
import { cpuMs, FUZZ, mutatedDocument, mutatedText, pumpedText } from "./mutations";

const readFixtures = (folder: string) =>
  readdirSync(`test/fixtures/${folder}`, { recursive: true, encoding: "utf8" })
    .filter((name) => /\.jsonl?$/.test(name))
    .toSorted()
    .map((name) => readFileSync(`test/fixtures/${folder}/${name}`, "utf8"));

const lines = [
  ...["guard-cases", "guard-round-1", "guard-round-2", "guard-round-3"]
    .flatMap(readCases)
    .map(({ input }) => input.command),
  ...Object.values(RULE_CASES).flatMap(({ catches, passes }) => [...catches, ...passes]),
].filter((line): line is string => typeof line === "string");
const linesWith = (pattern: RegExp) => lines.filter((line) => pattern.test(line));
const rows = readFixtures("transcripts").flatMap((text) =>
  text.split("\n").filter((line) => line.includes('"message"')),
);

const policy = parsePolicy(
  JSON.stringify({
    format: 1,
    server: "https://hookline.example.com",
    redact: ["ACME-[0-9]{6}"],
    rules: [
      {
        id: "git-force-push",
        stage: "block",
        rewrite: { "--force": "--force-with-lease", "-f": "--force-with-lease" },
      },
      { id: "skip-checks", stage: "warn", rewrite: { "--no-verify": "" } },
      { id: "recursive-delete", stage: "ask", except: [{ command: "rm -rf .generated" }] },
      {
        id: "generated",
        stage: "block",
        write: ["src/{gen,out}/**/*.[jt]s"],
        read: "~/.x/*",
        tool: "mcp__db__*",
      },
      { id: "use-pnpm", stage: "block", command: "npm install 'a b' *", message: "No.", instead: "pnpm add" },
    ],
    gates: [
      { id: "format", on: "edit", files: ["**/*.ts"], run: 'prettier "$FILE"', stage: "warn", timeout: 5 },
      { id: "review", on: "subagent-stop", agent: "reviewer", review: true, tries: 2 },
      { id: "done", on: "stop", prompt: "Is it done?" },
    ],
  }),
).policy!;
const engine = compilePolicy(policy);
const snippet = compileSettings(policy);
const source = { repo: { key: "example.com/acme/shop", name: "shop" } };

function expectValid(events: unknown[]) {
  for (const event of events) expect(v.safeParse(eventSchema, event).issues?.[0].message).toBeUndefined();
}

function readShell(line: string) {
  const call = bash(line);
  // Reading gives up its line only if it threw.
  expect(call.line).toBeDefined();
  judge(strict, call);
  readRuns(call, "failed");
  const facts = callFacts(call);
  expect(unpackFacts(packFacts(facts, line), line)).toEqual(facts);
}

interface Parser {
  samples: string[];
  isJson?: boolean;
  /** Throws where the parser does, or where its result breaks a promise. */
  read: (text: string) => unknown;
}

const PARSERS: Record<string, Parser> = {
  "shell lines, and their packed facts": { samples: lines, read: readShell },
  "inline code": { samples: linesWith(/(python3?|node|ruby|perl) (-[ce]|- <<)/), read: readShell },
  SQL: {
    samples: linesWith(/psql|mysql|sqlite/).map((line) => line.replace(/^[^"']*["']/, "")),
    read: isDestructiveSql,
  },
  "globs and braces": {
    samples: [
      "src/{a,b/{c,d}}/**/*.[jt]s",
      "**/.env*",
      "~/.ssh/id_[!a-z]?",
      "app/[[...slug]]/\\*/",
      "/etc/**/",
    ],
    read: (text) => [
      compilePathPattern(text.slice(0, 1000))(text),
      compilePathPattern("**/{a,b}*/**/*.ts")(text),
    ],
  },
  rewrites: {
    samples: linesWith(/git .*(push|--no-verify)/),
    read(command) {
      const call = bash(command);
      const judged = { call, input: { command }, verdict: judge(engine, call) };
      const { rewritten, matches } = correctCall(judged, { engine, policy }, () => []);
      const left = rewritten ? judge(engine, bash(rewritten.command)).matches.map(({ rule }) => rule) : [];
      expect(matches.filter(({ rule, rewrite }) => rewrite !== undefined && left.includes(rule))).toEqual([]);
    },
  },
  policies: {
    samples: [policy, presetPolicy("strict")].map((each) => JSON.stringify(each)),
    isJson: true,
    read(text) {
      const { policy: read, problems } = parsePolicy(text);
      if (!read) return expect(problems).not.toEqual([]);
      judge(compilePolicy(read), bash("npm install 'a b' > src/gen/a.ts; git push -f"));
      compileSettings(read);
      expect(hashPolicy(parsePolicy(formatPolicy(read)).policy!)).toBe(hashPolicy(read));
    },
  },
  settings: {
    samples: [
      JSON.stringify({ permissions: snippet.permissions, hooks: { Stop: snippet.hooks.Stop } }, null, 2),
      '{"env":{"A":"1"},"permissions":{"deny":["Bash(git push:*)","Read(./.env)"],"ask":[]},"hooks":{"PreToolUse":[{"matcher":"Bash|Edit","hooks":[{"type":"command","command":"./own.sh","timeout":5}]}]}}',
    ],
    isJson: true,
    read(text) {
      loadSettings(text);
      let document: SettingsDocument;
      try {
        document = new SettingsDocument(text);
      } catch (error) {
        // A refusal of our own, and no accident such as a TypeError.
        return expect((error as Error).name).toBe("Error");
      }
      mergeSettings(document, { ...snippet, hooks: { Stop: snippet.hooks.Stop! } }, {});
      expect(new SettingsDocument(document.text).listHookedEvents()).toContain("Stop");
    },
  },
  "hook inputs": {
    samples: readFixtures("payloads"),
    isJson: true,
    read(text) {
      const payload = readPayload(text);
      const memory = { find: () => undefined, listOpen: () => [] };
      if (payload)
        expectValid(
          recordPayload(payload, { at: 1, launch: "1", place, source, policy, engine, memory }).events,
        );
    },
  },
  transcripts: {
    samples: rows,
    isJson: true,
    read(text) {
      const replay = new Replay({ source, policy, engine, placeOf: (cwd) => ({ ...place, cwd }) });
      const toolUseId = /toolu_\w+/.exec(text)?.[0];
      const around = toolUseId ? rows.filter((row) => row.includes(toolUseId)) : [];
      for (const line of [...around.slice(0, 1), text, ...around.slice(1, 2)]) {
        const row = readRow(line);
        if (typeof row !== "string") expectValid(replay.read(row, line.length));
      }
      expectValid(replay.finish(Date.now()));
    },
  },
  "failure output": {
    samples: readCases("blame-tools").map(({ failing }) => failing.output),
    read(output) {
      expect(readFailure(output, place).excerpt?.length ?? 0).toBeLessThanOrEqual(1000);
      expect(excerptForModel(output, place).length).toBeLessThanOrEqual(3000);
    },
  },
  redaction: {
    samples: ["secrets-1", "secrets-2"]
      .flatMap(readCases)
      .map(({ text }) => Array.from(Buffer.from(text, "hex").toString()).reverse().join("")),
    read: redact,
  },
  "a team's redaction patterns": {
    samples: [
      "ACME-[0-9]{6}",
      "\\b(?:key|tok)_[a-z\\d]{8,32}\\b",
      "[^\\s]+\\.corp(\\.example)?",
      "(a|bc)+d?\\w*",
    ],
    read: (text) =>
      redact("ACME-123456 key_abcdefgh1 db.corp abcd", compileTeamPatterns(readTeamPatterns([text], []))),
  },
  "review findings": {
    samples: [
      "## Critical\n\n- `src/a.ts:3` drops the total\n  and more\n\n### Warnings (2)\n1. **Slow**: b.ts\n\n**Suggestion:** none",
      "Critical: a.ts:1 leaks\n- [warning] b.ts\n| Critical | c.ts | wrong |\n```\nCritical: no\n```\n🔴 Critical issues: None found.",
    ],
    read: readFindings,
  },
};

/** At this length, reading in linear time takes a few milliseconds, and in quadratic time seconds. */
const LONG = 60_000;

describe.each(Object.entries(PARSERS))("%s", (_, { samples, isJson, read }) => {
  test("are read however they are damaged", { timeout: 600_000 }, () => {
    const damaged = isJson ? mutatedDocument(samples) : mutatedText(samples);
    fc.assert(
      fc.property(damaged, (text) => void read(text)),
      FUZZ,
    );
  });

  test("take time in step with their length", { timeout: 600_000 }, () => {
    const property = fc.property(pumpedText(samples), ({ before, piece, after }) => {
      const timeAt = (length: number) =>
        cpuMs(() => read(before + piece.repeat(length / piece.length) + after));
      // A slow first reading may be the compiler's or the collector's doing.
      if (timeAt(LONG) > 200) expect(timeAt(LONG)).toBeLessThan(Math.max(200, 8 * timeAt(LONG / 4)));
    });
    fc.assert(property, { ...FUZZ, numRuns: FUZZ.numRuns / 10, endOnFailure: true });
  });
});
