import type { IncomingMessage, RequestListener, ServerResponse } from "node:http";
import type pg from "pg";
import type { DatabaseWatch } from "../database/watch";
import { UNAVAILABLE } from "../http/unavailable";
import { log } from "../observability/log";
import { startMetrics } from "../observability/metrics";
import { admission } from "./admit";
import type { App } from "./load-app";
import { refuse } from "./refuse";

interface Parts {
  app: App;
  pool: pg.Pool;
  watch: DatabaseWatch;
  metricsToken: string | undefined;
}

function isDecodable(path: string): boolean {
  try {
    return !decodeURIComponent(path).includes("\0");
  } catch {
    return false;
  }
}

/** What every request passes before the app: it is counted, and turned away if the server cannot take it now. */
export function frontDoor({ app, pool, watch, metricsToken }: Parts): RequestListener {
  const load = admission();
  const metrics = startMetrics({ load, pool, watch, token: metricsToken });

  async function answer(request: IncomingMessage, response: ServerResponse, path: string, route: string) {
    // Next would answer the first with a 500, and the second with a page.
    if (!isDecodable(path))
      return refuse(response, 400, "This address has a % that encodes no text. Check the link.");
    if (route === "other" && /^\/api(\/|$)/.test(path))
      return refuse(response, 404, "The API has no such path. GET /api/v1/openapi.json lists them.");
    if (!watch.isUp()) return refuse(response, 503, UNAVAILABLE.database);
    // A busy server is still ready: taking it out of a balancer would only load the others more.
    if (route === "/api/health" && request.method === "GET") return app.handle(request, response);
    return load.admit(request, response, app.handle);
  }

  return (request, response) => {
    const [path = ""] = (request.url ?? "").split("?", 1);
    // A path or a query can hold an invitation's secret or a search for a command, so only the pattern is kept.
    const route = app.routeOf(path);
    const startedAt = performance.now();
    response.on("close", () => {
      const status = response.headersSent ? response.statusCode : 499;
      const answered = {
        method: request.method ?? "",
        route,
        status,
        durationMs: Math.round((performance.now() - startedAt) * 10) / 10,
      };
      metrics.countRequest(answered);
      log()[status === 500 ? "error" : "debug"](answered, "Answered a request");
    });
    (path === "/metrics" ? metrics.answer(request, response) : answer(request, response, path, route)).catch(
      (err: unknown) => {
        log().error({ err, route }, "A request failed");
        response.destroy();
      },
    );
  };
}
