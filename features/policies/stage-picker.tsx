import clsx from "clsx";
import type { PolicyRule } from "@/core/policy";
import type { Stage } from "@/core/policy/stage";
import { TONES } from "@/ui/badge";

export const STAGE_EFFECTS: Record<Stage, string> = {
  off: "Matching calls run, and are not counted as hits.",
  log: "Matching calls run, and show in the dashboard.",
  warn: "Matching calls run. The person sees a notice, and the model is told what to do instead.",
  ask: "Matching calls wait for the person’s approval.",
  block: "Matching calls do not run. The person and the model are told why.",
};

export function describeStage(stage: Stage, { rewrite }: Pick<PolicyRule, "rewrite">): string {
  if (!rewrite || stage === "off" || stage === "log") return STAGE_EFFECTS[stage];
  if (stage === "ask")
    return "Matching calls are corrected where they can be, and wait for the person’s approval.";
  return `Matching calls are corrected and run, and the person and the model are told. One that cannot be corrected ${stage === "block" ? "does not run" : "runs with a warning"}.`;
}

interface StagePickerProps<Choice extends Stage> {
  label: string;
  /** The stages on offer, with what each does. */
  effects: Partial<Record<Choice, string>>;
  stage: Choice;
  /** Without it, the picker only shows the stage. */
  onPick?: ((stage: Choice) => void) | undefined;
}

export function StagePicker<Choice extends Stage>({
  label,
  effects,
  stage,
  onPick,
}: StagePickerProps<Choice>) {
  return (
    <fieldset
      aria-label={label}
      disabled={!onPick}
      className="inline-flex w-fit shrink-0 gap-0.5 rounded-md border border-line-strong bg-surface p-0.5"
    >
      {(Object.keys(effects) as Choice[]).map((each) => (
        <button
          key={each}
          type="button"
          title={effects[each]}
          aria-pressed={each === stage}
          onClick={() => each !== stage && onPick?.(each)}
          className={clsx(
            "h-6 w-12 rounded text-xs",
            each === stage
              ? clsx(TONES[each], "font-semibold ring-1 ring-current/40 ring-inset")
              : "text-muted enabled:hover:bg-raised enabled:hover:text-ink",
          )}
        >
          {each}
        </button>
      ))}
    </fieldset>
  );
}
