"use client";
import { useState } from "react";
import { Button } from "@/ui/button";
import { Card } from "@/ui/card";
import type { Target } from "./publish";
import { ChangeDialog } from "./reason-dialog";
import { useSubmit } from "./use-submit";

export function AllowedCard({ target, entries }: { target: Target; entries: string[] }) {
  const [removed, setRemoved] = useState<string>();
  const { canSubmit } = useSubmit();
  if (entries.length === 0) return null;
  return (
    <Card title="Allowed without a prompt" note="Rules still apply to these.">
      <ul className="divide-y">
        {entries.map((entry) => (
          <li key={entry} className="flex min-h-10 items-center justify-between gap-2 px-4">
            <code className="wrap-anywhere">{entry}</code>
            {canSubmit && (
              <Button
                look="quiet"
                size="small"
                aria-label={`Remove ${entry}`}
                onClick={() => setRemoved(entry)}
              >
                Remove
              </Button>
            )}
          </li>
        ))}
      </ul>
      {removed && (
        <ChangeDialog
          title={`Remove ${removed}`}
          description="Claude Code will prompt for it again."
          target={target}
          change={{ kind: "disallow", entry: removed }}
          onClose={() => setRemoved(undefined)}
        />
      )}
    </Card>
  );
}
