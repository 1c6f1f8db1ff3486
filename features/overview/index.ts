export { getOverview, hasEvents, needsLogin } from "./get-overview";
export { listAttention } from "./list-attention";
