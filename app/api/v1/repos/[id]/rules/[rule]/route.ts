import { reasonSchema, removeRule, ruleParams, setRuleStage, stageChangeSchema } from "@/features/policies";
import { route } from "@/server/http";

export const PATCH = route(
  { access: "admin", params: ruleParams, body: stageChangeSchema },
  ({ actor, params, body }) => setRuleStage(actor, params.id, params.rule, body),
);

export const DELETE = route(
  { access: "admin", params: ruleParams, body: reasonSchema },
  ({ actor, params, body }) => removeRule(actor, params.id, params.rule, body.reason),
);
