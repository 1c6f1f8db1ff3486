"use client";
import { useState } from "react";
import { isStricter, type Stage } from "@/core/policy/stage";
import type { RuleRow } from "./list-rules";
import type { Target } from "./publish";
import { ChangeDialog } from "./reason-dialog";
import { describeStage, STAGE_EFFECTS, StagePicker } from "./stage-picker";
import { useSubmit } from "./use-submit";

/** Shows a rule's stage, and moves it to the one that is picked. */
export function RuleStage({ target, row: { rule, evidence } }: { target: Target; row: RuleRow }) {
  const [stage, setStage] = useState<Stage>();
  const { canSubmit } = useSubmit();
  const isPromotion = stage && stage !== "log" && isStricter(stage, rule.stage);
  const isBacked = evidence?.readiness.isReady && (rule.stage !== "log" || stage === "warn");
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
          {isPromotion && (
            <p className={`rounded-md px-3 py-2 ${isBacked ? "bg-accent/8" : "bg-warn-fill/15"}`}>
              {evidence ? `${evidence.readiness.summary}. ` : ""}
              {isBacked
                ? "That is enough evidence."
                : "You can go ahead, and the history will say that it was promoted without enough evidence."}
            </p>
          )}
        </ChangeDialog>
      )}
    </>
  );
}
