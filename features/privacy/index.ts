export { namesSchema, readNames, setNames } from "./names";
