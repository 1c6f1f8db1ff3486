import { TOKEN_KINDS } from "@/core/events/schema";
import { formatCompact, formatDollars } from "@/ui/format";
import { Unknown } from "@/ui/states";
import type { Spend } from "./prices";

export const TOKEN_LABELS = {
  input: "Input",
  output: "Output",
  cacheWrite5m: "Cache write",
  cacheWrite1h: "Cache write, 1 h",
  cacheRead: "Cache read",
};

export const totalTokens = (spend: Spend): number => TOKEN_KINDS.reduce((sum, kind) => sum + spend[kind], 0);

export function Cost({ spend }: { spend: Spend }) {
  const { costUsd, unpricedTokens } = spend;
  if (unpricedTokens === 0) return costUsd === null ? <Unknown /> : formatDollars(costUsd);
  return (
    <span
      title={`${formatCompact(unpricedTokens)} tokens are of a model that has no price. An admin can add one in Settings.`}
      className="underline decoration-dotted underline-offset-3"
    >
      {costUsd === null ? "unknown" : `${formatDollars(costUsd)}+`}
    </span>
  );
}
