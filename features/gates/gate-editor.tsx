"use client";
import { useState } from "react";
import {
  type Gate,
  GATE_ACTIONS,
  GATE_TRIGGERS,
  type GateTrigger,
  readGate,
  SESSION_SOURCES,
  timeoutSecondsOf,
  triesOf,
} from "@/core/policy";
import { useFilters } from "@/features/analytics/client";
import { TRIGGER_LABELS } from "@/features/events/client";
import { RepoChoice, StagePicker, useRepoChoice, useSubmit } from "@/features/policies/client";
import { useChange } from "@/ui/api";
import { CheckboxList } from "@/ui/checkbox-list";
import { Dialog, DialogActions } from "@/ui/dialog";
import { Form, type FormValues, SelectField, TextAreaField, TextField } from "@/ui/form";
import { fromDraft, type GateDraft, isAllowed, listFields, stageOfDraft, toDraft } from "./gate-draft";
import {
  ACTION_LABELS,
  type FieldName,
  GATE_STAGE_EFFECTS,
  type GateAction,
  stageEffectsOf,
} from "./gate-words";
import { RECIPES } from "./recipes";

export interface GateEditorProps {
  /** The gate as it stands, if there is one. Only what differs from it is changed, in each repository. */
  from?: Gate;
  repoId?: number;
  onClose(this: void): void;
}

const BLANK: Gate = { id: "", on: "stop", run: "" };
const OPTIONS: FieldName[] = ["cwd", "timeout", "tries", "statusMessage", "message"];

export default function GateEditor({ from: current, repoId, onClose }: GateEditorProps) {
  const { verb, effect, submit } = useSubmit();
  const { setFilters } = useFilters();
  const choice = useRepoChoice(repoId);
  const [from] = useState(current);
  const [draft, setDraft] = useState(() => toDraft(from ?? { ...BLANK, stage: "log" }));
  const edit = (changes: Partial<GateDraft>) => setDraft({ ...draft, ...changes });
  const { id, on, action, sources, texts } = draft;
  const stage = stageOfDraft(draft);

  const save = useChange(async (value: FormValues) => {
    const gate = readGate(fromDraft(draft));
    if (typeof gate === "string") throw new Error(`This gate is not valid: ${gate}`);
    const targets = choice.repoIds.map((each) => ({ id: each }));
    const { rows } = await submit(
      targets,
      from ? { kind: "replace-gate", gate, from } : { kind: "add-gate", gate },
      value("reason"),
    );
    onClose();
    // Proposals are listed for one repository at a time.
    if (rows.some((row) => "proposalId" in row)) setFilters({ repo: choice.repoIds[0] });
  });

  const defaults: Partial<Record<FieldName, number>> = {
    timeout: timeoutSecondsOf({ id, on }),
    tries: triesOf({ id, on }),
  };
  const fields = (areOptions: boolean) =>
    listFields(draft)
      .filter(([name]) => OPTIONS.includes(name) === areOptions)
      .map(([name, { shape, ...words }]) => {
        const props = {
          placeholder: defaults[name]?.toString(),
          ...words,
          required: name === action,
          value: texts[name] ?? "",
          onChange: ({ target }: { target: { value: string } }) =>
            edit({ texts: { ...texts, [name]: target.value } }),
          ...(shape !== "prose" && { className: "font-mono text-xs", spellCheck: false }),
        };
        return shape === "list" || name === "run" || name === "prompt" ? (
          <TextAreaField key={name} {...props} />
        ) : (
          <TextField key={name} inputMode={shape === "number" ? "numeric" : undefined} {...props} />
        );
      });

  return (
    <Dialog
      shape="editor"
      title={from ? `Edit ${id}` : "Create a gate"}
      description="It runs on your teammates’ machines, so whoever pulls it is shown its command and has to accept it."
      onClose={onClose}
    >
      <Form onValues={save.mutate}>
        <div className="grid gap-x-8 gap-y-4 md:grid-cols-2">
          <div className="flex min-w-0 flex-col gap-4">
            {!from && (
              <div className="grid gap-4 sm:grid-cols-2">
                <SelectField
                  label="Start from"
                  onChange={({ target }) =>
                    setDraft(toDraft({ ...(RECIPES[target.value] ?? BLANK), stage: draft.stage }))
                  }
                >
                  <option value="">A blank gate</option>
                  {Object.keys(RECIPES).map((name) => (
                    <option key={name}>{name}</option>
                  ))}
                </SelectField>
                <TextField
                  label="Name"
                  required
                  spellCheck={false}
                  value={id}
                  onChange={({ target }) => edit({ id: target.value })}
                />
              </div>
            )}
            <div className="grid gap-4 sm:grid-cols-2">
              <SelectField
                label="When"
                value={on}
                onChange={({ target }) => {
                  const next = target.value as GateTrigger;
                  edit({ on: next, action: isAllowed(action, next) ? action : "run" });
                }}
              >
                {GATE_TRIGGERS.map((trigger) => (
                  <option key={trigger} value={trigger}>
                    {TRIGGER_LABELS[trigger]}
                  </option>
                ))}
              </SelectField>
              <SelectField
                label="What"
                value={action}
                onChange={({ target }) => edit({ action: target.value as GateAction })}
              >
                {GATE_ACTIONS.filter((each) => isAllowed(each, on)).map((each) => (
                  <option key={each} value={each}>
                    {ACTION_LABELS[each]}
                  </option>
                ))}
              </SelectField>
            </div>
            {fields(false)}
            {isAllowed("source", on) && (
              <CheckboxList
                legend="Only on"
                options={SESSION_SOURCES.map((source) => [source, source])}
                values={sources}
                onChange={(picked) => edit({ sources: picked })}
              />
            )}
            <div className="flex flex-col gap-1.5">
              <span className="font-medium">Stage</span>
              <StagePicker
                label="Stage"
                effects={stageEffectsOf(action)}
                stage={stage}
                onPick={(picked) => edit({ stage: picked })}
              />
              <p className="text-xs text-muted">{GATE_STAGE_EFFECTS[stage]}</p>
            </div>
            <RepoChoice {...choice} />
          </div>
          <div className="flex min-w-0 flex-col gap-4 self-start rounded-lg border bg-page p-4">
            {fields(true)}
          </div>
        </div>
        <TextField label="Reason" name="reason" required maxLength={1000} hint={effect} />
        <DialogActions label={verb} change={save} />
      </Form>
    </Dialog>
  );
}
