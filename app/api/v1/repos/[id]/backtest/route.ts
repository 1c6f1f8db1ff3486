import { filtersSchema } from "@/features/analytics";
import { answerBacktest, backtestSchema, prepareTrial } from "@/features/backtest";
import { idParams, route } from "@/server/http";

export const POST = route(
  { access: "viewer", params: idParams, query: filtersSchema, body: backtestSchema },
  async ({ params, query, body, request }) =>
    answerBacktest(await prepareTrial(params.id, body.rule, query), request),
);
