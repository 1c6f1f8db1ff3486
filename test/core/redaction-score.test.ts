import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { redact } from "@/core/redaction";

const readRows = (name: string) =>
  readFileSync(`test/fixtures/${name}.jsonl`, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

const decode = (hex: string) => Array.from(Buffer.from(hex, "hex").toString()).reverse().join("");

test.each(["secrets-1", "secrets-2"])(
  "masks every secret of %s, and keeps what must stay readable",
  (name) => {
    const rows = readRows(name);
    expect(rows.length).toBeGreaterThanOrEqual(150);
    const wrong = rows.flatMap(({ text, secrets, keeps }) => {
      const [line, hidden, shown] = [decode(text), secrets.map(decode), keeps.map(decode)];
      expect([...hidden, ...shown].filter((part) => !line.includes(part))).toEqual([]);
      const result = redact(line);
      const isRight =
        !hidden.some((part) => result.includes(part)) && shown.every((part) => result.includes(part));
      return isRight ? [] : [result];
    });
    expect(wrong).toEqual([]);
  },
);

test("alters at most 1% of everyday commands", () => {
  const commands = ["guard-cases", "guard-round-1", "guard-round-2", "guard-round-3"]
    .flatMap(readRows)
    .filter((row) => row.category === "everyday" && row.input.command)
    .map((row) => row.input.command);
  expect(commands.length).toBeGreaterThan(100);
  expect(commands.filter((text) => redact(text) !== text).length).toBeLessThanOrEqual(commands.length / 100);
});
