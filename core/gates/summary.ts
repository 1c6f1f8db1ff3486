import { EDIT_TOOLS, type HookEvent, TOKEN_KINDS } from "../events/schema";
import { modelName, type PriceRow } from "../prices";
import { isInRepo } from "../paths";

const MAX_NAMED = 6;

interface Turn {
  /** The turn's own, oldest first. */
  events: HookEvent[];
  /** Files that changed on disk meanwhile, by whatever means. */
  changedPaths: string[];
  /** What is known to be open besides the turn's own failing checks. */
  risks: string[];
  /** Each model's newest first. */
  prices: PriceRow[];
}

function nameSome(names: string[]): string {
  const unique = [...new Set(names)];
  const more = unique.length > MAX_NAMED ? ` and ${unique.length - MAX_NAMED} more` : "";
  return unique.slice(0, MAX_NAMED).join(", ") + more || "none";
}

function listEdited({ call, outcome }: HookEvent): string[] {
  const isEdit = outcome?.status === "ok" && EDIT_TOOLS.some((tool) => tool === call?.tool);
  return isEdit && call?.target ? [call.target] : (outcome?.editedPaths ?? []);
}

/** Each check with its latest result. */
function listChecks(events: HookEvent[]): [name: string, result: string][] {
  const results = events.flatMap(({ kind, detail, gate, call }): [string, string][] => {
    if (gate) {
      const isShown = gate.stage !== "log" && gate.on !== "session-start" && !gate.findings;
      return isShown ? [[`${detail}${gate.path ? ` on ${gate.path}` : ""}`, gate.result]] : [];
    }
    const runs = kind === "outcome" ? (call?.runs ?? []) : [];
    return runs.flatMap(({ family, check, result }) =>
      check && result
        ? [[[family, ...check.selection, check.folder && `in ${check.folder}`].join(" ").trim(), result]]
        : [],
    );
  });
  return [...new Map(results)];
}

function describeSpend(events: HookEvent[], prices: PriceRow[]): string {
  let [total, costUsd, isPriced] = [0, 0, true];
  for (const { tokens, model = "", at } of events) {
    if (!tokens) continue;
    const day = new Date(at).toISOString().slice(0, 10);
    const price = prices.find((row) => row.model === modelName(model) && row.fromDay <= day);
    isPriced &&= price !== undefined;
    for (const kind of TOKEN_KINDS) {
      total += tokens[kind];
      costUsd += (tokens[kind] * (price?.[kind] ?? 0)) / 1e6;
    }
  }
  if (total === 0) return "unknown";
  const cost = costUsd < 0.005 ? "under $0.01" : `about $${costUsd.toFixed(2)}`;
  return `${total.toLocaleString("en-US")}, ${isPriced ? cost : "cost unknown"}`;
}

/** A few lines for the person at the end of a turn. */
export function summariseTurn({ events: all, changedPaths, risks, prices }: Turn): string {
  const events = [...new Map(all.map((event) => [event.id, event])).values()];
  const checks = listChecks(events);
  const describe = (wanted: boolean) =>
    checks
      .filter(([, result]) => (result === "passed") === wanted)
      .map(([name, result]) => (wanted ? (name.split(" on ")[0] ?? name) : `${name} (${result})`));
  const warnings = events.flatMap(({ kind, call }) =>
    kind === "call" ? (call?.matches ?? []).filter(({ stage }) => stage !== "log") : [],
  );
  return [
    "Hookline's summary of this turn",
    `Files changed: ${nameSome([...events.flatMap(listEdited).filter(isInRepo), ...changedPaths])}`,
    `Checks passed: ${nameSome(describe(true))}`,
    `Warnings: ${nameSome(warnings.map(({ rule, stage, rewrite }) => `${rule} (${rewrite ? "corrected" : stage})`))}`,
    `Remaining risks: ${nameSome([...describe(false), ...risks])}`,
    `Tokens: ${describeSpend(events, prices)}`,
  ].join("\n  ");
}
