"use client";
import { CalendarClock } from "lucide-react";
import { useState } from "react";
import { sendJson, useChange } from "@/ui/api";
import { Badge } from "@/ui/badge";
import { Button } from "@/ui/button";
import { Dialog, DialogActions } from "@/ui/dialog";
import { ErrorText, Form, SelectField } from "@/ui/form";
import { plural } from "@/ui/format";
import { Skeleton } from "@/ui/states";
import { useViewer } from "@/ui/viewer";
import { retentionCutoff } from "@/core/privacy-limits";
import { SettingCard } from "./setting-card";
import { formatCutoff, useRetention } from "./use-retention";

const OFFERED_MONTHS = [1, 3, 6, 12, 24, 36];

export function RetentionCard() {
  const [{ role }, { data, error }] = [useViewer(), useRetention()];
  const [isEditing, setIsEditing] = useState(false);
  const change = (
    <Button disabled={!data} onClick={() => setIsEditing(true)}>
      <CalendarClock /> Change
    </Button>
  );
  return (
    <SettingCard
      title="Retention"
      state={
        data && (
          <Badge tone={data.months ? "good" : "neutral"}>
            {data.months ? plural(data.months, "month") : "Not set"}
          </Badge>
        )
      }
      actions={role === "admin" && change}
    >
      <ErrorText error={error} />
      {!data && !error && <Skeleton className="h-5 w-3/4" />}
      {data && (
        <p>
          {data.months
            ? `A month’s events are deleted once all of them are over ${plural(data.months, "month")} old. Their totals stay.`
            : "Events are kept until an admin sets a limit."}
          {data.totalsOnlyBefore && ` Before ${formatCutoff(data.totalsOnlyBefore)} there are totals only.`}
        </p>
      )}
      {isEditing && data && <RetentionDialog current={data.months} onClose={() => setIsEditing(false)} />}
    </SettingCard>
  );
}

function RetentionDialog({ current, onClose }: { current: number | null; onClose(this: void): void }) {
  const [now] = useState(() => new Date());
  const [months, setMonths] = useState(current);
  const change = useChange(() => sendJson("PATCH", "/privacy/retention", { months }).then(onClose));
  const offered = [...new Set([...OFFERED_MONTHS, current ?? 1])].sort((a, b) => a - b);
  return (
    <Dialog
      title="Change retention"
      description="Old events go a whole month at a time. Charts and counts keep their totals."
      onClose={onClose}
    >
      <Form onValues={() => change.mutate()}>
        <SelectField
          label="Keep events for"
          value={months ?? ""}
          onChange={(event) => setMonths(Number(event.target.value) || null)}
          hint={
            months
              ? `Every event before ${formatCutoff(retentionCutoff(months, now))} is deleted as soon as you save. This cannot be undone.`
              : "Nothing more is deleted."
          }
        >
          <option value="">No limit</option>
          {offered.map((count) => (
            <option key={count} value={count}>
              {plural(count, "month")}
            </option>
          ))}
        </SelectField>
        <DialogActions
          label={months ? "Save and delete" : "Save"}
          look={months ? "danger" : "primary"}
          change={change}
        />
      </Form>
    </Dialog>
  );
}
