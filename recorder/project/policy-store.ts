import * as v from "valibot";
import { digest } from "@/core/claude-code";
import { type Policy, readPolicy } from "@/core/policy";
import { attempt } from "../errors";
import { readJson, readText, writePrivate } from "../machine/files";
import { privatePath } from "../machine/private-folder";

const byHash = (hash: string) => privatePath("policies", `${hash}.json`);
const lastGood = (root: string) => privatePath("policies", `last-${digest(root)}.json`);

/** Keeps a policy for the sender to upload, and as the one to fall back on if its file stops parsing. */
export function rememberPolicy(root: string, hash: string, policy: Policy): void {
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
