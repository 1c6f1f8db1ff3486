import { createHmac } from "node:crypto";
import type pg from "pg";
import { log } from "../observability/log";
import { createPool } from "./pool";

const SERVER_NAME = "hookline serve";
const INTERVAL_MS = 1000;
const TIMEOUT_MS = 5000;

/** No refusal, which would stop a new secret from being rolled out one replica at a time. */
const OTHER_SECRET =
  "Another server on this database has a different HOOKLINE_SECRET, so each refuses the other's sign-ins and " +
  "cannot send the other's webhooks. Give every replica the same one. If you are changing it, this ends when " +
  "the last old server stops";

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
export async function watchPostgres(url: string, secret: string): Promise<DatabaseWatch> {
  // Any role in the cluster can read this and test guesses against it, so only a random secret is safe.
  const name = `${SERVER_NAME} ${createHmac("sha256", secret).update(SERVER_NAME).digest("hex").slice(0, 6)}`;
  const pool = createPool(
    {
      connectionString: url,
      max: 1,
      idleTimeoutMillis: 0,
      connectionTimeoutMillis: TIMEOUT_MS,
      query_timeout: TIMEOUT_MS,
    },
    // As an option, it would give way to an `application_name` in the URL.
    `SET application_name = '${name}'`,
  );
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
  if ((await listServers(pool).catch(() => [])).some((other) => other !== name)) log().warn(OTHER_SECRET);
  const timer = setInterval(() => void ask(), INTERVAL_MS);
  return {
    isUp: () => isUp,
    async wasLost() {
      // An answer that is already on its way may be from before the loss.
      await asking;
      await ask();
      return performance.now() - lostAt < TIMEOUT_MS;
    },
    stop() {
      clearInterval(timer);
      return pool.end();
    },
  };
}

/** The names of the servers that are watching the database. Those of one secret are the same. */
export async function listServers(connection: pg.Pool | pg.ClientBase): Promise<string[]> {
  const { rows } = await connection.query<{ name: string }>(
    `SELECT application_name AS name FROM pg_stat_activity
     WHERE datname = current_database() AND application_name ~ $1`,
    [`^${SERVER_NAME} [0-9a-f]{6}$`],
  );
  return rows.map(({ name }) => name);
}
