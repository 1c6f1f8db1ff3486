import { AsyncLocalStorage } from "node:async_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import type pg from "pg";
import { log } from "../observability/log";
import type { PrismaClient } from "./generated/client";
import { prismaClientOf } from "./open";
import { createPool } from "./pool";

/** Streaming takes a few milliseconds. A view waits this long for it, and then asks the primary. */
const MAX_WAIT_MS = 200;
const POLL_MS = 5;
const ANSWER_MS = 1000;
/** Ends a read from a replica that fell silent in the middle of it. */
const MAX_QUERY_MS = 60_000;
/** How long a replica that was down or behind is left alone, so that few views pay for finding out. */
const REST_MS = 2000;

/** A position in the write-ahead log means something only within one cluster. */
const IDENTITY = "(SELECT system_identifier FROM pg_control_system()) || '/' || current_database()";

export interface ReadReplica {
  /** The replica's client, while the caller is within `read`. */
  client(): PrismaClient | undefined;
  read<Result>(work: () => Promise<Result>): Promise<Result>;
  close(): Promise<void>;
}

/**
 * Lends a streaming standby to reads, but only once it has replayed all that the primary had committed when they
 * began. So no caller can tell which of the two answered. Nothing connects until the first read.
 */
export function openReadReplica(url: string, primary: pg.Pool): ReadReplica {
  const common = { connectionString: url, keepAlive: true };
  const pool = createPool({
    ...common,
    max: 10,
    connectionTimeoutMillis: 10_000,
    query_timeout: MAX_QUERY_MS,
  });
  // A connection of its own, so that a busy pool is not taken for an outage.
  const probe = createPool({
    ...common,
    max: 1,
    connectionTimeoutMillis: ANSWER_MS,
    query_timeout: ANSWER_MS,
  });
  const client = prismaClientOf({ pool });
  const lent = new AsyncLocalStorage<PrismaClient>();
  let restsUntil = 0;
  let isInUse = true;

  async function hasCaughtUp(): Promise<boolean> {
    if (performance.now() < restsUntil) return false;
    try {
      await waitForReplay(primary, probe);
      if (!isInUse) log().warn("The read replica is back");
      return (isInUse = true);
    } catch (err) {
      if (isInUse) log().warn({ err }, "Views read from the primary until the read replica can serve them");
      restsUntil = performance.now() + REST_MS;
      return (isInUse = false);
    }
  }

  return {
    client: () => lent.getStore(),
    async read(work) {
      if (lent.getStore() || !(await hasCaughtUp())) return work();
      try {
        return await lent.run(client, work);
      } catch (err) {
        // It may have gone, or cancelled the query to go on replaying. An error of the work's own comes again.
        const result = await work();
        log().warn({ err }, "A read failed on the read replica, and the primary answered it");
        return result;
      }
    },
    async close() {
      await Promise.all([pool.end(), probe.end()]);
    },
  };
}

async function waitForReplay(primary: pg.Pool, standby: pg.Pool): Promise<void> {
  const [committed] = (
    await primary.query<{ position: string; identity: string }>(
      `SELECT pg_current_wal_flush_lsn() AS position, ${IDENTITY} AS identity`,
    )
  ).rows;
  for (const deadline = performance.now() + MAX_WAIT_MS; ; await sleep(POLL_MS)) {
    const [state] = (
      await standby.query<{ isStandby: boolean; hasReplayed: boolean }>(
        `SELECT pg_is_in_recovery() AND ${IDENTITY} = $2 AS "isStandby", pg_last_wal_replay_lsn() >= $1 AS "hasReplayed"`,
        [committed?.position, committed?.identity],
      )
    ).rows;
    if (!state?.isStandby) throw new Error("DATABASE_READ_URL is not a streaming standby of DATABASE_URL.");
    if (state.hasReplayed) return;
    if (performance.now() > deadline) throw new Error(`It is over ${MAX_WAIT_MS} ms behind.`);
  }
}
