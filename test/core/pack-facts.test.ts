import fc from "fast-check";
import { expect, test } from "vitest";
import { packFacts, unpackFacts } from "@/core/events/pack-facts";

test("facts unpack to what was packed, whatever the call's text", () => {
  const word = fc.string({ unit: fc.constantFrom(...Array.from('ab1/ "😀')), maxLength: 9 });
  const facts = fc.record(
    {
      commands: fc.array(fc.array(word)),
      reads: fc.array(word),
      writes: fc.array(word),
      builtins: fc.array(word),
      isCut: fc.boolean(),
    },
    { requiredKeys: [] },
  );
  const property = fc.property(facts, word, (given, more) => {
    const target = [more, ...(given.commands?.flat() ?? []), ...(given.reads ?? [])].join(" ");
    expect(unpackFacts(packFacts(given, target), target)).toEqual(given);
  });
  fc.assert(property, { seed: 1 });
});

test("the stored form does not change", () => {
  const facts = { commands: [["cat", "src/cart.js"]], reads: ["src/cart.js"], isCut: true };
  expect(packFacts(facts, "cat src/cart.js")).toBe('[[["cat",4107]],[4107],0,{"isCut":true}]');
});
