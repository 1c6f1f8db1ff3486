import fc from "fast-check";
import { expect, test } from "vitest";
import { formatPolicy, hashPolicy, parsePolicy, readPolicy } from "@/core/policy";
import { compileTeamPatterns, redact } from "@/core/redaction";

const read = (...patterns: unknown[]) => readPolicy({ format: 1, rules: [], redact: patterns });
const redactWith = (pattern: string, text: string) => {
  const { policy, problems } = read(pattern);
  expect(problems).toEqual([]);
  return redact(text, compileTeamPatterns(policy?.redact));
};

test.each([
  ["acme_[a-z0-9]{8}", "deploy acme_1234abcd now", "deploy [redacted] now"],
  ["acme_(live|test)_\\w+", "a acme_test_x1 acme_prod_x1", "a [redacted] acme_prod_x1"],
  ["\\b\\d{3}-\\d{2}-\\d{4}\\b", "123-45-6789 1123-45-6789", "[redacted] 1123-45-6789"],
  ["(?i)cust-[a-f]{4}", "CUST-aBcD.", "[redacted]."],
  ["\\w+\\.corp\\.example", "ssh db1.corp.example ls", "ssh [redacted] ls"],
  ["LIC(?:-[A-Z]{4}){2,3}", "LIC-AAAA LIC-AAAA-BBBB-CCCC", "LIC-AAAA [redacted]"],
  ["[a-z]{8}", "abcdefgh 1", "[redacted] 1"],
  ["aB3d[A-Z]\\d", `x ${["gh", "p_"].join("")}aB3dE5gH7jK9mN1pQ2rS`, "x [redacted]"],
])("%s in %j", (pattern, text, expected) => {
  expect(redactWith(pattern, text)).toBe(expected);
  expect(redactWith(pattern, expected)).toBe(expected);
});

test.each([
  ["hunter2-made.up", "spells out"],
  [`${["gh", "p_"].join("")}aB3dE5gH7jK9mN1pQ2rS\\w*`, "spells out"],
  [".*", "fewer than 6"],
  ["secret(\\w+)+", "too often"],
  ["secret(?=\\d)", "not supported"],
  ["(secret\\d)\\1", "not supported"],
  ["^secret\\d", "not supported"],
  ["secret\\d)", "mistake"],
  ["secret[z-a]", "class"],
  ["secret\\d{3,1}", "bounds"],
  ["((\\d\\w){30}){30}", "parts"],
  ["(){40}".repeat(30), "parts"],
  ["\\d".repeat(101), "at most"],
  [7, "must be text"],
])("refuses %j without repeating it, and keeps the other patterns", (pattern, reason) => {
  const { policy, problems } = read("acme_\\d{8}", pattern);
  expect(policy?.redact).toEqual(["acme_\\d{8}"]);
  expect(problems).toEqual([expect.stringMatching(new RegExp(`^Pattern 2 .*${reason}`))]);
  expect(problems[0]).not.toContain(String(pattern));
});

test("a pattern that would hang a regular expression gets through a long text", () => {
  const text = "a".repeat(100_000);
  expect(redactWith("(\\w+a*){10}\\d", text)).toBe(text);
});

test("covers exactly the characters that some match of the regular expression covers", () => {
  const atom = fc.constantFrom("a", "b", "[ab]", "[^a]", ".", "\\w");
  const piece = fc
    .tuple(atom, fc.constantFrom("", "", "?", "*", "+", "{2}", "{1,3}", "{2,}"))
    .map((two) => two.join(""));
  const group = fc
    .tuple(piece, piece, fc.constantFrom("", "?", "{1,2}"))
    .map(([a, b, times]) => `(${a}|${b}a)${times}`);
  const patterns = fc
    .array(fc.oneof(piece, group), { maxLength: 4 })
    .map((parts) => `[ab-]{3}${parts.join("")}[ab]{3}`);
  const texts = fc.string({ unit: fc.constantFrom("a", "a", "b", "b", "-"), minLength: 6, maxLength: 14 });
  const covered = (text: string, spans: readonly { start: number; end: number }[]) =>
    text.split("").map((_, at) => spans.some(({ start, end }) => start <= at && at < end));
  fc.assert(
    fc.property(patterns, texts, (pattern, text) => {
      const whole = new RegExp(`^(?:${pattern})$`);
      const places = Array.from({ length: text.length + 1 }, (_, at) => at);
      const matches = places
        .flatMap((start) => places.map((end) => ({ start, end })))
        .filter(({ start, end }) => whole.test(text.slice(start, end)));
      expect(covered(text, compileTeamPatterns([pattern])!(text))).toEqual(covered(text, matches));
    }),
    { seed: 7, numRuns: 1500 },
  );
});

test("patterns are part of the policy's text and hash", () => {
  const policy = read("acme_\\d{8}").policy!;
  expect(parsePolicy(formatPolicy(policy)).policy).toEqual(policy);
  expect(hashPolicy(policy)).not.toBe(hashPolicy(read().policy!));
});
