import { findSecrets } from "./redact";
import { compileShape, type Shape } from "./shape";
import { concat, type FindSpans, NONE } from "./values";

const TEAM_PATTERN_LIMITS = { patterns: 25, length: 200 } as const;

/** The pattern, or what is wrong with it. */
function readPattern(pattern: unknown): Shape | string {
  if (typeof pattern !== "string" || pattern.length > TEAM_PATTERN_LIMITS.length)
    return `must be text of at most ${TEAM_PATTERN_LIMITS.length} characters`;
  try {
    const shape = compileShape(pattern);
    if (shape.isGeneral && findSecrets(shape.literal).length === 0) return shape;
    return "spells out what it should hide, and this file is committed. Describe its shape instead, as in acme_[a-z0-9]{32}";
  } catch (error) {
    return (error as Error).message;
  }
}

/** The valid patterns of a policy's `redact`. A problem names a pattern by its place, as it may be a secret. */
export function readTeamPatterns(value: unknown, problems: string[]): string[] | undefined {
  if (value === undefined) return undefined;
  const listed: unknown[] = Array.isArray(value) ? value : [value];
  const { patterns: most } = TEAM_PATTERN_LIMITS;
  if (listed.length > most) problems.push(`"redact" holds at most ${most} patterns. The rest are ignored.`);
  return listed.slice(0, most).filter((pattern, index): pattern is string => {
    const reading = readPattern(pattern);
    if (typeof reading === "string")
      problems.push(`Pattern ${index + 1} of "redact" is ignored: it ${reading}.`);
    return typeof reading !== "string";
  });
}

const compiled = new WeakMap<readonly string[], FindSpans>();

/** For patterns that `readTeamPatterns` gave. */
export function compileTeamPatterns(patterns: readonly string[] | undefined): FindSpans | undefined {
  if (!patterns?.length) return undefined;
  if (!compiled.has(patterns)) {
    const shapes = patterns.map(compileShape);
    compiled.set(patterns, (text) => shapes.reduce((spans, shape) => concat(spans, shape.find(text)), NONE));
  }
  return compiled.get(patterns);
}
