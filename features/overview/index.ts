export { getOverview, hasEvents } from "./get-overview";
