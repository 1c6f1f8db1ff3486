import type pg from "pg";
import { log } from "../observability/log";
import { createPool } from "./pool";

const SERVER_NAME = "hookline serve";
const INTERVAL_MS = 1000;
const TIMEOUT_MS = 5000;

export interface DatabaseWatch {
  isUp(): boolean;
  /** Asks now, and says whether the database is away or has only just come back. */
  wasLost(): Promise<boolean>;
  stop(): Promise<void>;
}

/** The embedded database ends the process if it fails. */
export const ALWAYS_UP: DatabaseWatch = {
  isUp: () => true,
  wasLost: async () => false,
  stop: async () => {},
};

/** Keeps asking whether Postgres answers, on a connection of its own so that a busy pool is not taken for an outage. */
export async function watchPostgres(url: string): Promise<DatabaseWatch> {
  const pool = createPool({
    connectionString: url,
    application_name: SERVER_NAME,
    max: 1,
    idleTimeoutMillis: 0,
    connectionTimeoutMillis: TIMEOUT_MS,
    query_timeout: TIMEOUT_MS,
  });
  let isUp = true;
  let lostAt = -Infinity;
  let asking: Promise<void> | undefined;
  const ask = () =>
    (asking ??= pool
      .query("SELECT 1")
      .then(
        () => {
          if (!isUp) log().warn("The database is back");
          isUp = true;
        },
        (err: unknown) => {
          if (isUp) log().error({ err }, "The database is not answering, so requests get 503 until it does");
          isUp = false;
          lostAt = performance.now();
        },
      )
      .finally(() => (asking = undefined)));
  pool.on("error", () => {
    lostAt = performance.now();
    void ask();
  });
  await ask();
  const timer = setInterval(() => void ask(), INTERVAL_MS);
  return {
    isUp: () => isUp,
    wasLost: () => ask().then(() => performance.now() - lostAt < TIMEOUT_MS),
    stop() {
      clearInterval(timer);
      return pool.end();
    },
  };
}

/** How many servers are watching the database of `connection`. */
export async function countServers(connection: pg.ClientBase): Promise<number> {
  const { rows } = await connection.query(
    "SELECT FROM pg_stat_activity WHERE datname = current_database() AND application_name = $1",
    [SERVER_NAME],
  );
  return rows.length;
}
