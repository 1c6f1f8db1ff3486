"use client";
import { useState } from "react";
import type { Stage } from "@/core/policy/stage";
import type { RuleRow } from "./list-rules";
import { PromotionNote } from "./promotion-note";
import type { Target } from "./publish";
import { ChangeDialog } from "./reason-dialog";
import { describeStage, STAGE_EFFECTS, StagePicker } from "./stage-picker";
import { useSubmit } from "./use-submit";

/** Shows a rule's stage, and moves it to the one that is picked. */
export function RuleStage({ target, row: { rule, evidence } }: { target: Target; row: RuleRow }) {
  const [stage, setStage] = useState<Stage>();
  const { canSubmit } = useSubmit();
  return (
    <>
      <StagePicker
        label={`Stage of ${rule.id}`}
        effects={STAGE_EFFECTS}
        stage={rule.stage}
        onPick={canSubmit ? setStage : undefined}
      />
      {stage && (
        <ChangeDialog
          title={`Move ${rule.id} from ${rule.stage} to ${stage}`}
          description={describeStage(stage, rule)}
          target={target}
          change={{ kind: "stage", id: rule.id, stage }}
          onClose={() => setStage(undefined)}
        >
          <PromotionNote from={rule.stage} to={stage} readiness={evidence?.readiness} />
        </ChangeDialog>
      )}
    </>
  );
}
