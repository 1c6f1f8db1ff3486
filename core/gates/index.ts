export { withWords, type Words } from "./answer";
export { writeBrief } from "./brief";
export { describeForModel, describeForPerson, describeRun, type Report } from "./describe-run";
export { cutTo, excerptForModel } from "./excerpt";
export type { Due } from "./find-due";
export { countFindings, type Findings, readFindings, REVIEW_FORMAT } from "./findings";
export { type Execution, readRun } from "./read-run";
export { compileAnyPath, compileScope, fitsName, listRunning, listScope } from "./scope";
export { summariseTurn } from "./summary";
