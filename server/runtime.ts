import type pg from "pg";
import type { ProviderConfig } from "./auth/access-config";
import type { Prisma, PrismaClient } from "./database/generated/client";
import type { ReadReplica } from "./database/read-replica";
import type { DatabaseWatch } from "./database/watch";

interface Runtime {
  database: PrismaClient;
  pool: pg.Pool;
  /** `DATABASE_READ_URL`. */
  readReplica?: ReadReplica;
  /** The client knows a nested fragment by its class, so fragments must be made by the client's own bundle. */
  fragments: Pick<typeof Prisma, "sql" | "raw" | "join">;
  secret: string;
  /** `HOOKLINE_URL`. Without it, links use the address that each request came to. */
  publicUrl: string | undefined;
  providers: ProviderConfig[];
  isDemo: boolean;
  /** Only a server has one. */
  watch?: DatabaseWatch;
}

// Start-up and Next's routes are separate bundles, and the embedded database allows one connection in all.
const holder = globalThis as { hooklineRuntime?: Runtime };

export function setRuntime(runtime: Runtime): void {
  holder.hooklineRuntime = runtime;
}

export function runtime(): Runtime {
  if (!holder.hooklineRuntime) throw new Error("Start the server with `npm start` or `hookline serve`.");
  return holder.hooklineRuntime;
}
