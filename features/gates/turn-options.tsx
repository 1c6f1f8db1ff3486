"use client";
import { useState } from "react";
import { ChangeDialog, useRules, useSubmit } from "@/features/policies/client";
import { Badge } from "@/ui/badge";
import { Button } from "@/ui/button";
import { Card } from "@/ui/card";

const OPTIONS = [
  {
    option: "summary",
    title: "Turn summary",
    note: "Files changed, checks, warnings, remaining risks, tokens and cost.",
  },
  {
    option: "suggestions",
    title: "CLAUDE.md suggestions",
    note: "Lines to copy, from repeated warnings and failures.",
  },
] as const;

export function TurnOptions({ repoId }: { repoId: number }) {
  const published = useRules(repoId).data;
  const { canSubmit } = useSubmit();
  const [changing, setChanging] = useState<string>();
  if (!published) return null;
  return (
    <Card title="When a turn ends" note="Shown to the person.">
      <ul className="divide-y">
        {OPTIONS.map(({ option, title, note }) => {
          const isOn = published.options[option];
          const verb = isOn ? "Turn off" : "Turn on";
          return (
            <li key={option} aria-label={title} className="flex items-center gap-3 px-4 py-3">
              <div className="min-w-0 flex-1">
                <h3 className="flex items-center gap-2 font-medium">
                  {title} <Badge tone={isOn ? "good" : "off"}>{isOn ? "on" : "off"}</Badge>
                </h3>
                <p className="mt-0.5 text-muted">{note}</p>
              </div>
              {canSubmit && <Button onClick={() => setChanging(option)}>{verb}</Button>}
              {changing === option && (
                <ChangeDialog
                  title={`${verb}: ${title}`}
                  description={note}
                  target={{ id: repoId }}
                  change={{ kind: "switch", option, isOn: !isOn }}
                  onClose={() => setChanging(undefined)}
                />
              )}
            </li>
          );
        })}
      </ul>
    </Card>
  );
}
