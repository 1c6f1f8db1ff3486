export { facetList } from "./facets";
export {
  allTime,
  contains,
  type Filters,
  filtersSchema,
  inSlice,
  listEntries,
  type Slice,
  sliceBefore,
  toSlice,
} from "./filters";
export { MEASURE_NAMES, type MeasureName } from "./measure-names";
export { countsEachEventOnce, countsToward, keyOf, ofContext, searchFor } from "./measures";
export { countEvents, measured } from "./rollups";
export { addToRollups, takeFromRollups } from "./write-rollups";
export { addDueSegments, lockHistory } from "./segments";
export { sortedPage, sortRows, sortSchema } from "./sorted-page";
export { countFound, latestEvents, type Search } from "./find-events";
export { type Mark, MarkSet } from "./marks";
export { readCounters } from "./counters";
export { type Durations, readDurations } from "./durations";
