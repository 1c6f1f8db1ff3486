import clsx from "clsx";
import { type Stage, STAGES } from "@/core/policy/stage";
import { TONES } from "@/ui/badge";

export const STAGE_EFFECTS: Record<Stage, string> = {
  off: "Matching calls run, and are not counted as hits.",
  log: "Matching calls run, and show in the dashboard.",
  warn: "Matching calls run. The person sees a notice, and the model is told what to do instead.",
  ask: "Matching calls wait for the person’s approval.",
  block: "Matching calls do not run. The person and the model are told why.",
};

interface StagePickerProps {
  label: string;
  stage: Stage;
  /** Without it, the picker only shows the stage. */
  onPick?: ((stage: Stage) => void) | undefined;
}

export function StagePicker({ label, stage, onPick }: StagePickerProps) {
  return (
    <fieldset
      aria-label={label}
      disabled={!onPick}
      className="inline-flex w-fit shrink-0 gap-0.5 rounded-md border border-line-strong bg-surface p-0.5"
    >
      {STAGES.map((each) => (
        <button
          key={each}
          type="button"
          title={STAGE_EFFECTS[each]}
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
