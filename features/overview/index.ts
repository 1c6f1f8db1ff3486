export { getOverview, hasEvents } from "./get-overview";
export { listAttention } from "./list-attention";
