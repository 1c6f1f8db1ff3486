export { Cost, TOKEN_LABELS, totalTokens } from "./cost";
export { PricesCard } from "./prices-card";
export { UsageCards } from "./usage-view";
