import * as v from "valibot";
import { digest } from "@/core/claude-code";
import { type Policy, readPolicy } from "@/core/policy";
import { attempt } from "../errors";
import { readJson, readText, writePrivate } from "../machine/files";
import { privatePath } from "../machine/private-folder";
import type { Project } from "./project";

const byHash = (hash: string) => privatePath("policies", `${hash}.json`);
const lastGood = (root: string) => privatePath("policies", `last-${digest(root)}.json`);

/** The resident process gets the same object until the file changes, so it looks at the disk only then. */
const remembered = new WeakSet<Policy>();

/**
 * Keeps a policy that is being put to use, for the sender to upload and as the one to fall back on. One with
 * mistakes is not kept: without its faulty rules it would pass for a policy that someone wrote.
 */
export function rememberPolicy({ root, hash, policy, problems }: Project): void {
  if (!policy || !hash || problems.length > 0 || remembered.has(policy)) return;
  remembered.add(policy);
  const text = JSON.stringify(policy);
  attempt(() => {
    if (readText(lastGood(root)) === text) return;
    writePrivate(byHash(hash), text);
    writePrivate(lastGood(root), text);
  });
}

export function recallPolicy(hash: string): Policy | undefined {
  return readPolicy(readJson(byHash(hash), v.unknown())).policy;
}

export function recallLastGoodPolicy(root: string): Policy | undefined {
  return readPolicy(readJson(lastGood(root), v.unknown())).policy;
}
