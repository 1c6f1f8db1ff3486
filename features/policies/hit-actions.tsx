"use client";
import { useState } from "react";
import type { RuleMatchers } from "@/core/policy";
import { sendJson, useApi, useChange } from "@/ui/api";
import { Badge } from "@/ui/badge";
import { Button } from "@/ui/button";
import { Dialog } from "@/ui/dialog";
import { ErrorText, type FormValues, TextField } from "@/ui/form";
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
  const query = useApi<{ exceptions: RuleMatchers[] }>(
    `/events/${event.id}/exception`,
    { rule },
    { isLive: false },
  );
  const title = `Add an exception to ${rule}`;
  if (query.isError)
    return (
      <Dialog title={title} description={query.error.message} onClose={onClose}>
        {null}
      </Dialog>
    );
  const fields = query.data?.exceptions.flatMap((exception) =>
    MATCHERS.filter((kind) => exception[kind]).map((kind) => ({ kind, pattern: exception[kind] })),
  );
  if (!fields) return null;
  function send(reason: string, value: FormValues) {
    const exceptions = (fields ?? []).map(({ kind }, index) => ({ [kind]: value(`pattern-${index}`) }));
    return submit([{ id: event.repoId }], { kind: "except", id: rule, exceptions }, reason);
  }
  return (
    <ReasonDialog
      title={title}
      description="The rule will let this through, and its evidence starts again. A native permission that would still stop it is dropped, so the hook alone enforces that part. A * is any text."
      send={send}
      onClose={onClose}
    >
      {fields.map(({ kind, pattern }, index) => (
        <TextField
          key={index}
          label={`Except this ${kind}`}
          name={`pattern-${index}`}
          required
          className="font-mono text-xs"
          spellCheck={false}
          defaultValue={pattern}
        />
      ))}
    </ReasonDialog>
  );
}
