export { CoverageView } from "./coverage-view";
export { STATUS_LOOKS } from "./status-looks";
