"use client";
import { useState } from "react";
import type { RuleMatchers } from "@/core/policy";
import { sendJson, useApi, useChange } from "@/ui/api";
import { Badge } from "@/ui/badge";
import { Button } from "@/ui/button";
import { ErrorText, TextField } from "@/ui/form";
import { MATCHERS } from "@/core/policy/schema";
import { ReasonDialog } from "./reason-dialog";
import { useSubmit } from "./use-submit";

interface Hit {
  id: string;
  repoId: number;
  wrongRules: string[] | null;
}

/** Marks a hit as wrong, and then offers to turn it into an exception. */
export function HitActions({ event, rule }: { event: Hit; rule: string }) {
  const [isExcepting, setIsExcepting] = useState(false);
  const isWrong = event.wrongRules?.includes(rule) ?? false;
  const mark = useChange(() => sendJson("POST", `/events/${event.id}/mark`, { rule, isWrong: !isWrong }));
  if (!useSubmit().canSubmit) return isWrong && <Badge tone="warn">Marked wrong</Badge>;
  return (
    <span className="inline-flex items-center gap-1 align-middle">
      {isWrong && (
        <Button size="small" onClick={() => setIsExcepting(true)}>
          Add exception
        </Button>
      )}
      <Button
        look="quiet"
        size="small"
        aria-pressed={isWrong}
        className={isWrong ? "text-warn" : ""}
        onClick={() => mark.mutate()}
      >
        {isWrong ? "Marked wrong" : "Mark wrong"}
      </Button>
      <ErrorText error={mark.error} />
      {isExcepting && <ExceptionDialog event={event} rule={rule} onClose={() => setIsExcepting(false)} />}
    </span>
  );
}

function ExceptionDialog({ event, rule, onClose }: { event: Hit; rule: string; onClose(this: void): void }) {
  const { submit } = useSubmit();
  const query = useApi<{ exception: RuleMatchers }>(
    `/events/${event.id}/exception`,
    { rule },
    { isLive: false },
  );
  if (query.isError) return <ErrorText error={query.error} />;
  const exception = query.data?.exception;
  const kind = MATCHERS.find((name) => exception?.[name]);
  if (!exception || !kind) return null;
  return (
    <ReasonDialog
      title={`Add an exception to ${rule}`}
      description="The rule will let this through. Its evidence starts again."
      send={(reason, value) =>
        submit(
          [{ id: event.repoId }],
          { kind: "except", id: rule, exception: { [kind]: value("pattern") } },
          reason,
        )
      }
      onClose={onClose}
    >
      <TextField
        label={`Except this ${kind}`}
        name="pattern"
        required
        className="font-mono text-xs"
        spellCheck={false}
        defaultValue={exception[kind]}
        hint="A * is any text. Keep it as narrow as you can."
      />
    </ReasonDialog>
  );
}
