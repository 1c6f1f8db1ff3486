import { hashPolicy, type Policy } from "@/core/policy";
import type { PublishedPolicy } from "@/core/protocol";

export const HOW_TO_ADOPT = "adopt it in the History of the dashboard's Policy page";

/** Going back by hand to what an older version said is an edit too, so a file is held to the version it names. */
export function compareWithPublished(policy: Policy, { hashes, adopted }: PublishedPolicy) {
  const hash = hashPolicy(policy);
  if (hash === hashes.at(-1)) return "current";
  const named = hashes[(policy.version ?? 0) - 1];
  const isPublished = adopted?.includes(hash) || (named ? hash === named : hashes.includes(hash));
  return isPublished ? "behind" : "edited";
}

export function describeStatus(
  status: ReturnType<typeof compareWithPublished>,
  version: number,
  hookline: string,
): string {
  return {
    edited: `The policy here has an edit that was never published. To keep it, ${HOW_TO_ADOPT}.`,
    behind: `Version ${version} of the policy is published, and this is older. Run: ${hookline} pull`,
    current: `The policy is at version ${version}, the latest.`,
  }[status];
}
