"use client";
import { groupBy } from "@/core/group-by";
import { Card } from "@/ui/card";
import { CopyButton } from "@/ui/copy-block";
import { Marked, SuggestionItem } from "./suggestion-item";
import type { SuggestedLine } from "./types";

const asMarkdown = (rows: SuggestedLine[]) => rows.map(({ line }) => `- ${line}\n`).join("");

/** A card for each repository, since each has its own CLAUDE.md. */
export function LineCards({ rows, isDismissed }: { rows: SuggestedLine[]; isDismissed: boolean }) {
  return [...groupBy(rows, ({ repoId }) => repoId)].map(([repoId, own]) => (
    <Card
      key={repoId}
      title={`CLAUDE.md of ${own[0]?.repo}`}
      actions={!isDismissed && own.length > 1 && <CopyButton label="Copy all" text={asMarkdown(own)} />}
    >
      <ul className="divide-y">
        {own.map((row) => (
          <SuggestionItem
            key={row.key}
            heading={<Marked text={row.line} />}
            suggestion={row}
            isDismissed={isDismissed}
          >
            <CopyButton text={asMarkdown([row])} />
          </SuggestionItem>
        ))}
      </ul>
    </Card>
  ));
}
