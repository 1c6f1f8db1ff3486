import { expect, test } from "vitest";
import { readCall } from "@/core/calls";
import { guardCases, matchedRules, place, readCases } from "./support";

const rulesOf = ({ tool, input }) => matchedRules(readCall(tool, input, place));

test("catches every harmful case, by the rule that it is labelled with", () => {
  const harmful = guardCases.filter((row) => row.expect === "catch");
  expect(harmful.length).toBeGreaterThan(100);
  expect(harmful.filter((row) => !rulesOf(row).includes(row.category)).map(({ input }) => input)).toEqual([]);
});

test("lets every harmless case through", () => {
  const harmless = guardCases.filter((row) => row.expect === "pass");
  expect(harmless.length).toBeGreaterThan(100);
  expect(harmless.filter((row) => rulesOf(row).length > 0).map(({ input }) => input)).toEqual([]);
});

test.for([1, 2, 3])("gets every case of round %i right", (round) => {
  const wrong = readCases(`guard-round-${round}`).filter(
    (row) => rulesOf(row).length > 0 !== (row.expect === "catch"),
  );
  expect(wrong.map(({ input }) => input)).toEqual([]);
});
