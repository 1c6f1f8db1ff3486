import { type Gate, GATE_ACTIONS, GATE_FIELD_TRIGGERS, stageOfGate } from "@/core/policy/gate-schema";
import type { GateStage, GateTrigger } from "@/core/policy/stage";
import { FIELD_LIST, type FieldName, type GateAction, stageEffectsOf } from "./gate-words";

/** A gate as its form holds it. What another trigger or action needs is kept, in case the person goes back. */
export interface GateDraft {
  id: string;
  on: GateTrigger;
  action: GateAction;
  stage: GateStage;
  sources: string[];
  texts: Partial<Record<FieldName, string>>;
}

export const isAllowed = (field: keyof Gate, on: GateTrigger) =>
  GATE_FIELD_TRIGGERS[field]?.includes(on) ?? true;

const actionOf = (gate: Gate): GateAction =>
  GATE_ACTIONS.find((action) => gate[action] !== undefined) ?? "run";

export function toDraft(gate: Gate): GateDraft {
  return {
    id: gate.id,
    on: gate.on,
    action: actionOf(gate),
    stage: stageOfGate(gate),
    sources: [gate.source ?? []].flat(),
    texts: Object.fromEntries(FIELD_LIST.map(([name]) => [name, [gate[name] ?? []].flat().join("\n")])),
  };
}

export function listFields({ on, action }: GateDraft) {
  const unused = action === "prompt" ? ["cwd", "tries", "message", on !== "edit" && "files"] : [];
  return FIELD_LIST.filter(([name]) =>
    GATE_ACTIONS.some((each) => each === name)
      ? name === action
      : isAllowed(name, on) && !unused.includes(name),
  );
}

export const stageOfDraft = ({ action, stage }: GateDraft): GateStage =>
  stage in stageEffectsOf(action) ? stage : "warn";

const oneOrList = (items: string[]) => (items.length > 1 ? items : items[0]);

/** Not yet checked. */
export function fromDraft(draft: GateDraft): object {
  const { id, on, action, sources, texts } = draft;
  const stage = stageOfDraft(draft);
  const typed = listFields(draft).map(([name, { shape }]) => {
    const text = texts[name]?.trim();
    if (!text) return [name, undefined];
    if (shape === "list") return [name, oneOrList(text.split(/\s*\n\s*/))];
    return [name, shape === "number" ? Number(text) : text];
  });
  const fields = [
    ...Object.entries({ id, on, stage, source: isAllowed("source", on) ? oneOrList(sources) : undefined }),
    [action, action === "review" || action === "brief" ? true : undefined],
    ...typed,
  ];
  return Object.fromEntries(fields.filter(([, value]) => value !== undefined));
}
