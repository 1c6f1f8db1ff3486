import { isStricter, type Stage } from "@/core/policy/stage";
import type { Readiness } from "@/features/rollout";

/** Whether the evidence is enough for a move. It says nothing of one that is no promotion. */
export function PromotionNote({
  from,
  to,
  readiness,
}: {
  from: Stage;
  to: Stage;
  readiness: Readiness | undefined;
}) {
  if (to === "log" || !isStricter(to, from)) return null;
  const isBacked = readiness?.backs.includes(to);
  return (
    <p className={`rounded-md px-3 py-2 ${isBacked ? "bg-accent/8" : "bg-warn-fill/15"}`}>
      {readiness ? `${readiness.summary}. ` : ""}
      {isBacked
        ? "That is enough evidence."
        : "You can go ahead, and the history will say that it was promoted without enough evidence."}
    </p>
  );
}
