import { changeRule, reasonSchema, ruleParams, stageChangeSchema } from "@/features/policies";
import { route } from "@/server/http";

export const PATCH = route(
  { access: "admin", params: ruleParams, body: stageChangeSchema },
  ({ actor, params, body }) =>
    changeRule(actor, params.id, { kind: "stage", id: params.rule, stage: body.stage }, body),
);

export const DELETE = route(
  { access: "admin", params: ruleParams, body: reasonSchema },
  ({ actor, params, body }) => changeRule(actor, params.id, { kind: "remove", id: params.rule }, body),
);
