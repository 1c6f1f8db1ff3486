export { blockedList } from "./list-blocked";
export { recomputeNextSteps, recomputeNextStepsUnder } from "./recompute-next-steps";
export { NEXT_STEPS, type NextStep } from "./what-next";
