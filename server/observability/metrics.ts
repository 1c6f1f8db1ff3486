import { subscribe } from "node:diagnostics_channel";
import type { IncomingMessage, ServerResponse } from "node:http";
import type pg from "pg";
import { collectDefaultMetrics, Counter, Gauge, Histogram, register } from "prom-client";
import { hashSecret } from "../auth/secrets";
import type { DatabaseWatch } from "../database/watch";
import type { Admission } from "../start/admit";
import { refuse } from "../start/refuse";
import { EVENTS_CHANNEL, type EventCounts } from "./count-ingested";

interface Sources {
  load: Admission;
  pool: pg.Pool;
  watch: DatabaseWatch;
  /** Checked without the database, so that an outage can be watched. */
  token: string | undefined;
}

export function startMetrics({ load, pool, watch, token }: Sources) {
  collectDefaultMetrics();
  gauge("hookline_database_up", "1 while the database answers.", () => Number(watch.isUp()));
  gauge("hookline_database_connections_busy", "Connections in use.", () => pool.totalCount - pool.idleCount);
  gauge("hookline_database_waiting", "Queries that wait for a connection.", () => pool.waitingCount);
  gauge("hookline_requests_running", "Requests in the app.", load.running);
  gauge("hookline_requests_waiting", "Requests that wait for a turn.", load.waiting);
  gauge("hookline_request_bytes_held", "Bytes of request bodies in memory.", load.heldBytes);
  const requests = new Counter({
    name: "hookline_requests_total",
    help: "Requests answered. Status 499 is a sender that left first.",
    labelNames: ["method", "route", "status"],
  });
  const durations = new Histogram({
    name: "hookline_request_duration_seconds",
    help: "Time from a request's headers to the end of its answer.",
    labelNames: ["route"],
    buckets: [0.005, 0.025, 0.1, 0.25, 1, 2.5, 10],
  });
  const events = new Counter({
    name: "hookline_events_total",
    help: "Events received.",
    labelNames: ["result"],
  });
  const countEvents = (counts: EventCounts) => {
    for (const [result, count] of Object.entries(counts)) events.inc({ result }, count);
  };
  countEvents({ stored: 0, duplicate: 0, rejected: 0 });
  subscribe(EVENTS_CHANNEL, (counts) => countEvents(counts as EventCounts));

  return {
    countRequest({
      method,
      route,
      status,
      durationMs,
    }: {
      method: string;
      route: string;
      status: number;
      durationMs: number;
    }) {
      requests.inc({ method, route, status });
      durations.observe({ route }, durationMs / 1000);
    },
    async answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
      if (!token)
        return refuse(response, 404, "Metrics are off. Set HOOKLINE_METRICS_TOKEN to turn them on.");
      // Comparing hashes takes a time that says nothing about the token.
      if (hashSecret(request.headers.authorization ?? "") !== hashSecret(`Bearer ${token}`))
        return refuse(response, 401, "Send HOOKLINE_METRICS_TOKEN as `Authorization: Bearer`.");
      const text = await register.metrics();
      response
        .writeHead(200, { "content-type": register.contentType, "cache-control": "no-store" })
        .end(text);
    },
  };
}

function gauge(name: string, help: string, read: () => number): Gauge {
  return new Gauge({
    name,
    help,
    collect() {
      this.set(read());
    },
  });
}
