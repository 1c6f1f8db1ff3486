export { facetList } from "./facets";
export {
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
export { countsEachEventOnce, countsToward } from "./measures";
export { addToRollups, measured, REPO_OF_ROW } from "./rollups";
export { sortedPage, sortSchema } from "./sorted-page";
