export { contains, type Filters, filtersSchema, inSlice, listEntries, type Slice, toSlice } from "./filters";
export { MEASURE_NAMES, type MeasureName } from "./measure-names";
export { countsEachEventOnce, countsToward } from "./measures";
export { addToRollups, measured } from "./rollups";
export { sortedPage, sortSchema } from "./sorted-page";
