import {
  compilePolicy,
  type Engine,
  fallBack,
  hashPolicy,
  parsePolicy,
  type Policy,
  type PolicyReading,
} from "@/core/policy";
import { attempt } from "../errors";
import { readText } from "../machine/files";
import { installPaths } from "./install-paths";
import { recallLastGoodPolicy } from "./policy-store";

/** The policy in force in a repository. */
export interface LoadedPolicy {
  policy?: Policy;
  hash?: string;
  engine?: Engine;
  /** Whatever stops rules from running, a sentence each. */
  problems: string[];
}

const MAX_CACHED = 50;
const cache = new Map<string, { text: string | undefined; loaded: LoadedPolicy }>();

/** Reads the file each time, so that a change applies to the very next call, and compiles it only if it changed. */
export function loadPolicy(root: string): LoadedPolicy {
  const text = attempt(() => readText(installPaths(root).policy));
  const cached = cache.get(root);
  if (cached && cached.text === text) return cached.loaded;

  const reading =
    text === undefined
      ? { policy: undefined, problems: ["The policy is missing or cannot be read."] }
      : parsePolicy(text);
  const loaded = compile(root, reading);
  if (cache.size >= MAX_CACHED) cache.clear();
  cache.set(root, { text, loaded });
  return loaded;
}

function compile(root: string, reading: PolicyReading): LoadedPolicy {
  const lastGood = reading.problems.length === 0 ? undefined : recallLastGoodPolicy(root);
  const { policy, problems } = reading.problems.length === 0 ? reading : fallBack(reading, lastGood);
  // A typo must not let through what the team was hiding.
  if (policy && lastGood?.redact)
    policy.redact = [...new Set([...(policy.redact ?? []), ...lastGood.redact])];
  return policy
    ? { policy, hash: hashPolicy(policy), engine: compilePolicy(policy), problems }
    : { problems };
}
