export {
  changeRule,
  newRuleSchema,
  reasonSchema,
  restorePolicy,
  restoreSchema,
  ruleParams,
  stageChangeSchema,
  submissionSchema,
  submitChange,
} from "./change-rules";
export { diffPolicies, diffQuerySchema } from "./diff";
export { getPublished } from "./latest-version";
export { acceptProposal, dropProposal, listProposals } from "./proposals";
export { listRules } from "./list-rules";
export { listVersions } from "./list-versions";
export { publishedFor, receivePolicy, uploadSchema } from "./recorder-sync";
export { draftException } from "./draft-exception";
export { listPublishedGates } from "./list-published-gates";
