export { eventParams, getEvent } from "./get-event";
export { EVENT_COLUMNS, eventsQuerySchema, listEvents } from "./list-events";
