import { once } from "node:events";
import type { Socket } from "node:net";
import type { Pool } from "pg";
import { log } from "../observability/log";
import { FolderSocket } from "./folder-socket";

/** A command that was suspended must not stop the server for good. */
const MAX_IDLE_MS = 30_000;

/**
 * PGlite has one session. A console command gets it for as long as `guest` stays connected, while the pool's
 * only connection is kept out of use, so the server's own queries wait their turn.
 */
export async function lendConnection(guest: Socket, pool: Pool, databasePath: string): Promise<void> {
  // A process that only checks the lock sends nothing.
  await once(guest, "readable");
  if (guest.readableLength === 0) return void guest.destroy();
  const own = await pool.connect();
  try {
    // Statements that were sent before may not have run yet.
    await own.query("SELECT");
    if (guest.destroyed) return;
    log().info("Lending the database to a console command");
    const database = new FolderSocket(databasePath).connect();
    const closed = new Promise((resolve) => database.on("close", resolve));
    database.on("error", () => {}).on("close", () => guest.destroy());
    guest.on("timeout", () => guest.destroy()).on("close", () => database.destroy());
    guest.pipe(database).pipe(guest);
    // The clock runs only while it is the guest's turn to speak.
    guest.on("data", () => guest.setTimeout(0));
    database.on("data", () => guest.setTimeout(MAX_IDLE_MS));
    await closed;
    // The session is shared, and a guest that was killed may have left any of these behind.
    await own.query("ROLLBACK; RESET search_path; SELECT pg_advisory_unlock_all()");
  } finally {
    own.release();
  }
}
