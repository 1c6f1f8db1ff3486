export { type EventRow, readEventRows } from "./event-rows";
export { eventParams, getEvent } from "./get-event";
export { eventList } from "./list-events";
