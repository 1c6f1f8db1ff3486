export { useEventColumns } from "./event-columns";
export { EventPanel } from "./event-panel";
export type { EventRow } from "./event-rows";
export { describeEvent, NEXT_LABELS, REFUSER_LABELS, TRIGGER_LABELS } from "./event-words";
export { EventsView } from "./events-view";
export { CallLabel } from "./call-label";
