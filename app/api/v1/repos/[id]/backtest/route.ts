import { filtersSchema } from "@/features/analytics";
import { answerBacktest, backtestSchema, prepareTrial } from "@/features/backtest";
import { idParams, route } from "@/server/http";

export function POST(request: Request, context: { params: Promise<unknown> }): Promise<Response> {
  const answer = route(
    { access: "viewer", params: idParams, query: filtersSchema, body: backtestSchema },
    async ({ params, query, body }) =>
      answerBacktest(await prepareTrial(params.id, body.rule, query), request),
  );
  return answer(request, context);
}
