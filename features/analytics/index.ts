export { facetList } from "./facets";
export {
  allTime,
  contains,
  type Filters,
  filtersSchema,
  findScopeIds,
  inSlice,
  listEntries,
  type Slice,
  sliceBefore,
  toSlice,
} from "./filters";
export { MEASURE_NAMES, type MeasureName } from "./measure-names";
export { countsEachEventOnce, countsToward, keyOf } from "./measures";
export { addToRollups, countEvents, measured, REPO_OF_ROW, takeFromRollups } from "./rollups";
export { sortedPage, sortSchema } from "./sorted-page";
export { latestEvents } from "./latest-events";
