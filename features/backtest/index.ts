export { answerBacktest } from "./answer-backtest";
export type { StoredCall } from "./gaps";
export { compileCoverage, compileJudge } from "./judge-stored";
export { listRepoPolicies, type RepoPolicy } from "./published-policies";
export { backtestSchema, prepareTrial } from "./run-backtest";
export { listTerms } from "./terms";
