import { expect, test } from "vitest";
import { LABELLED, readFixture, score } from "./blame-support";

test.each(LABELLED)("blame is right on the model-labelled sessions of %s", (name) => {
  const { misses, ...figures } = score(readFixture(name));
  console.info(name, JSON.stringify(figures), misses);
  expect(figures.precision).toBeGreaterThanOrEqual(0.95);
  expect(figures.recall).toBeGreaterThanOrEqual(0.85);
});
