"use client";
import { Pencil, Trash2 } from "lucide-react";
import { parseAsInteger, parseAsString, useQueryStates } from "nuqs";
import { useState } from "react";
import type { Gate, GateStage } from "@/core/policy";
import { useFilters } from "@/features/analytics/client";
import { TRIGGER_LABELS } from "@/features/events/client";
import {
  AdoptionNotice,
  ChangeDialog,
  PromotionNote,
  type PublishedGates,
  StagePicker,
  useSubmit,
} from "@/features/policies/client";
import { Verdict } from "@/features/rollout/client";
import { useApi } from "@/ui/api";
import { Button } from "@/ui/button";
import { CountLink, TextLink } from "@/ui/cells";
import { Dialog } from "@/ui/dialog";
import { FactList } from "@/ui/fact-list";
import { formatDuration } from "@/ui/format";
import { EmptyState, LoadError, Skeleton } from "@/ui/states";
import { GateEditorButton } from "./gate-editor-button";
import { ACTION_LABELS, FIELD_LIST, GATE_STAGE_EFFECTS, stageEffectsOf } from "./gate-words";
import type { GateList, GateRow } from "./list-gates";
import { SLOW } from "./slow";

/** The gate that the URL names. `of` is its repository, which the list behind it need not be narrowed to. */
export function GatePanel() {
  const [{ gate, of }, setState] = useQueryStates(
    { gate: parseAsString, of: parseAsInteger },
    { history: "push" },
  );
  return gate && of !== null && <OpenGate id={gate} repoId={of} onClose={() => void setState(null)} />;
}

function OpenGate({ id, repoId, onClose }: { id: string; repoId: number; onClose(this: void): void }) {
  const query = useApi<GateList>("/gates", { ...useFilters().query, repo: repoId, q: id, limit: 1000 });
  const row = query.data?.rows.find(({ gate }) => gate === id);
  return (
    <Dialog
      shape="panel"
      title={id}
      description={row ? [row.on && TRIGGER_LABELS[row.on], row.repo].filter(Boolean).join(" · ") : "\u00A0"}
      onClose={onClose}
    >
      {query.isError ? (
        <LoadError query={query} />
      ) : row ? (
        <GateDetails row={row} />
      ) : query.data ? (
        <EmptyState title="There is no such gate">
          It is not published, and did not run in this range.
        </EmptyState>
      ) : (
        <Skeleton className="h-64" />
      )}
    </Dialog>
  );
}

function GateDetails({ row }: { row: GateRow }) {
  const { href, eventsHref } = useFilters();
  const { gate, repoId, on, definition, p50Ms, p95Ms, totalMs } = row;
  const count = (value: number, measure: "gate-runs" | "failed-gates" | "gate-faults", part?: string) => (
    <CountLink count={value} href={eventsHref(measure, gate, { repo: repoId, part })} className="underline" />
  );
  const facts = {
    Does: definition?.review ? ACTION_LABELS.review : definition?.brief && ACTION_LABELS.brief,
    ...Object.fromEntries(
      FIELD_LIST.map(([name, { label, shape }]) => {
        const text = [definition?.[name] ?? []].flat().join("\n");
        return [
          label,
          text && (shape === "prose" || shape === "number" ? text : <code key={name}>{text}</code>),
        ];
      }),
    ),
    "Only on": [definition?.source ?? []].flat().join(", "),
    Runs: count(row.runs, "gate-runs"),
    Failures: count(row.failures, "failed-gates"),
    "Gave up": row.gaveUp > 0 && count(row.gaveUp, "failed-gates", "gave-up"),
    "Timed out": count(row.timeouts, "gate-faults", "timeout"),
    "Could not run": count(row.missing, "gate-faults", "missing"),
    "Time added":
      totalMs !== null &&
      `${formatDuration(totalMs)} (median ${formatDuration(p50Ms ?? 0)}, p95 ${formatDuration(p95Ms ?? 0)})`,
  };
  return (
    <>
      {definition ? (
        <GateActions row={row} definition={definition} />
      ) : (
        <p className="rounded-md bg-raised px-3 py-2">
          This gate is not in the latest version: it was removed, or added in git and not yet adopted.
        </p>
      )}
      {row.isSlow && on && (
        <p className="rounded-md bg-warn-fill/15 px-3 py-2">
          <strong className="font-medium">Slow.</strong> The agent usually waits {formatDuration(p50Ms ?? 0)}{" "}
          for it. {SLOW[on].advice}
        </p>
      )}
      <FactList facts={facts} />
      {row.version !== null && <AdoptionNotice repoId={repoId} version={row.version} />}
      <TextLink href={href("/policy", { repo: repoId, show: "history" })} className="self-start underline">
        Versions, diffs and rollback
      </TextLink>
    </>
  );
}

function GateActions({ row, definition }: { row: GateRow; definition: Gate }) {
  const { gate: id, repoId, version } = row;
  const published = useApi<PublishedGates>(`/repos/${repoId}/gates`).data?.rows;
  const evidence = published?.find(({ gate }) => gate.id === id)?.evidence;
  const { canSubmit } = useSubmit();
  const [next, setNext] = useState<GateStage | "removal">();
  const stage = row.stage ?? "off";
  const dialog = {
    target: { id: repoId, baseVersion: version ?? undefined },
    onClose: () => setNext(undefined),
  };
  return (
    <div className="flex flex-col gap-1.5">
      <div className="flex flex-wrap items-center gap-2">
        <span className="mr-auto flex">
          <StagePicker
            label={`Stage of ${id}`}
            effects={stageEffectsOf(definition.prompt === undefined ? "run" : "prompt")}
            stage={stage}
            onPick={canSubmit ? setNext : undefined}
          />
        </span>
        {canSubmit && (
          <Button onClick={() => setNext("removal")}>
            <Trash2 /> Remove
          </Button>
        )}
        <GateEditorButton from={definition} repoId={repoId}>
          <Pencil /> Edit
        </GateEditorButton>
      </div>
      <p className="text-xs text-muted">{GATE_STAGE_EFFECTS[stage]}</p>
      {evidence && (
        <div className="mt-2 rounded-lg border">
          <Verdict evidence={evidence} />
        </div>
      )}
      {next === "removal" && (
        <ChangeDialog
          title={`Remove ${id}`}
          description="Its past runs stay in the events."
          change={{ kind: "remove-gate", id }}
          {...dialog}
        />
      )}
      {next && next !== "removal" && (
        <ChangeDialog
          title={`Move ${id} from ${stage} to ${next}`}
          description={GATE_STAGE_EFFECTS[next]}
          change={{ kind: "stage-gate", id, stage: next }}
          {...dialog}
        >
          {evidence && <PromotionNote from={stage} to={next} readiness={evidence.readiness} />}
        </ChangeDialog>
      )}
    </div>
  );
}
