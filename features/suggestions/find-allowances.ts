import { callFromFacts } from "@/core/calls";
import { readRuns } from "@/core/commands";
import type { Policy } from "@/core/policy";
import { ELLIPSIS } from "@/core/shell";
import { compileJudge } from "@/features/backtest";
import { plural } from "@/ui/format";
import { countKeys, type Finder, type Finding, lookUpCounts, withRepos } from "./finding";

const MIN_PROMPTS = 5;

/** The words of a `Bash(…)` entry, and whether any arguments may follow them. */
function readEntry(entry: string): { words: string[]; isOpen: boolean } {
  const pattern = entry === "Bash" ? "*" : (/^Bash\((.*)\)$/.exec(entry)?.[1] ?? entry);
  return {
    words: pattern
      .replace(/[: ]?\*$/, "")
      .split(" ")
      .filter(Boolean),
    isOpen: pattern.endsWith("*"),
  };
}

function isSettled(policy: Policy, entry: string): boolean {
  const { words, isOpen } = readEntry(entry);
  const isAllowed = (other: string) => {
    const wider = readEntry(other);
    return other === entry || (wider.isOpen && wider.words.every((word, index) => word === words[index]));
  };
  // An argument that was cut stands for any argument, so `unknown` means that the rule flags some use of the entry.
  const anyUse = { tool: "Bash", facts: { commands: [isOpen ? [...words, ELLIPSIS] : words] } };
  const rules = policy.rules.filter(({ stage, command, tool }) => stage !== "off" && (command ?? tool));
  return (
    (policy.allow ?? []).some(isAllowed) || rules.some((rule) => compileJudge(rule)(anyUse).result !== "miss")
  );
}

/** Read-only commands that people are often asked about, and have never refused. */
export const findAllowances: Finder = async (slice, repos) => {
  const candidates = withRepos(await countKeys(slice, "prompts"), repos)
    .filter(({ repo, key, count }) => count >= MIN_PROMPTS && !isSettled(repo.policy, key))
    .map((row) => {
      const { words } = readEntry(row.key);
      const [run] = readRuns(callFromFacts("Bash", { commands: [words] }));
      return { ...row, command: words.join(" "), family: run?.family ?? "" };
    });
  const [countRuns, countRefusals] = await Promise.all([
    lookUpCounts(
      slice,
      "runs",
      candidates.map(({ family }) => family),
    ),
    lookUpCounts(
      slice,
      "refusals",
      candidates.map(({ family }) => `command:${family}`),
    ),
  ]);

  return candidates
    .filter(
      ({ repoId, family, count }) =>
        countRefusals(repoId, `command:${family}`) === 0 && countRuns(repoId, family) >= count,
    )
    .map(({ repo, key: entry, command, count }): Finding => ({
      kind: "allow",
      repo,
      subject: entry,
      weight: count,
      title: `Allow \`${command}\` without asking`,
      evidence: `It would have saved ${plural(count, "prompt")}: the command only reads, and was never refused.`,
      events: { measure: "prompts", key: entry },
      draft: { kind: "allow", entry },
    }));
};
