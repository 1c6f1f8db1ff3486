export { storeReport } from "./store-report";
