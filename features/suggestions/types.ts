import type { PolicyRule } from "@/core/policy";

/** In the order that they are listed. */
export const SUGGESTION_KINDS = ["rule", "better-way", "ask", "allow"] as const;

export type Draft = { kind: "add" | "replace"; rule: PolicyRule } | { kind: "allow"; entry: string };

export interface Suggestion {
  /** The same for as long as the pattern lasts, whatever the filters. */
  key: string;
  kind: (typeof SUGGESTION_KINDS)[number];
  repoId: number;
  repo: string;
  title: string;
  /** One sentence with the numbers. Here and in `title`, commands and paths are in backticks. */
  evidence: string;
  /** Query parameters of the Events page, to add to the filters. They list as many events as the first number of `evidence`. */
  events: Record<string, string | number>;
  /** The path, if it is about a file that keeps breaking. Its breaks say more than its events. */
  brokenFile?: string | undefined;
  draft: Draft;
}

/** A line to copy into a repository's CLAUDE.md. */
export interface SuggestedLine extends Pick<
  Suggestion,
  "key" | "repoId" | "repo" | "evidence" | "events" | "brokenFile"
> {
  kind: "rule" | "better-way" | "file" | "gate";
  /** One line of Markdown. */
  line: string;
}
