import pg from "pg";
import { log } from "../observability/log";

/** `setUp` is SQL for each new connection. */
export function createPool(config: pg.PoolConfig, setUp = ""): pg.Pool {
  const pool = new pg.Pool({
    // A new connection has to plan its statements and map the shared buffers again, which doubles a heavy view's time.
    idleTimeoutMillis: 15 * 60_000,
    ...config,
    // oxlint-disable-next-line typescript/no-misused-promises -- The pool awaits this, whatever its types say.
    async onConnect(connection) {
      // The query in progress fails too. Without a listener, a connection lost while in use would end the process.
      connection.on("error", () => {});
      // Prisma's adapter sends and reads times as if every session were in UTC. A sub-query that is too large to
      // hash is read again for every row, and the default 8 MB is too little for a large team's scopes.
      await connection.query(`SET timezone = 'UTC'; SET jit = off; SET hash_mem_multiplier = 8; ${setUp}`);
    },
  });
  return pool.on("error", (err) => log().debug({ err }, "An idle database connection was lost"));
}
