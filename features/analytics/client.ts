export { FilterBar } from "./filter-bar";
export { ListCard } from "./list-card";
export { MEASURE_LABELS, MEASURE_NAMES, type MeasureName } from "./measure-names";
export { TopCard } from "./top-card";
export { useFilters } from "./use-filters";
export { CsvLink } from "./csv-link";
export { FacetItems } from "./facet-menu";
export { PersonPicker } from "./person-picker";
export { RangePicker } from "./range-picker";
