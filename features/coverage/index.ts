export { storeReport } from "./store-report";
export { coverageList } from "./list-coverage";
