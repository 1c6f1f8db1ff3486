export { storeReport } from "./store-report";
export { coverageList, type CoverageRow } from "./list-coverage";
