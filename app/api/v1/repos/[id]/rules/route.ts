import { filtersSchema } from "@/features/analytics";
import { changeRule, listRules, newRuleSchema } from "@/features/policies";
import { onReadReplica } from "@/server/database";
import { idParams, route } from "@/server/http";

export const GET = route({ access: "viewer", params: idParams, query: filtersSchema }, ({ params, query }) =>
  onReadReplica(() => listRules(params.id, query)),
);

export const POST = route(
  { access: "admin", params: idParams, body: newRuleSchema },
  ({ actor, params, body }) => changeRule(actor, params.id, { kind: "add", rule: body.rule }, body),
);
