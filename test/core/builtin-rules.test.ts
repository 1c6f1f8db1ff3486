import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { BUILTINS } from "@/core/rules";
import { RULE_CASES } from "@/core/rules/all-cases";
import { renderRuleDocs } from "@/core/rules/rule-docs";
import { matchedRules, readCase } from "./support";

describe.each(BUILTINS.map(({ id }) => id))("%s", (id) => {
  test.each(RULE_CASES[id].catches)("catches %j", (row) => {
    expect(matchedRules(readCase(row))).toContain(id);
  });

  test.each(RULE_CASES[id].passes)("passes %j", (row) => {
    const call = readCase(row);
    expect(matchedRules(call)).toEqual([]);
    expect(call.judged).toBe("whole");
  });
});

test("docs/rules.md is current: run `node scripts/write-rule-docs.mjs`", () => {
  expect(readFileSync(new URL("../../docs/rules.md", import.meta.url), "utf8")).toBe(renderRuleDocs());
});
