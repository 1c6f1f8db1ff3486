import { fileURLToPath } from "node:url";
import { PrismaPg } from "@prisma/adapter-pg";
import { runner as migrate } from "node-pg-migrate";
import pg from "pg";
import { errorCode, StartError } from "../errors";
import { startEmbedded } from "./embedded";
import { PrismaClient } from "./generated/client";

const OLDEST_POSTGRES = 15;

export interface OpenDatabase {
  client: PrismaClient;
  close(): Promise<void>;
}

/** Connects to `url`, or starts the embedded database in `dataFolder`, and migrates it. */
export async function openDatabase(url: string | undefined, dataFolder: string): Promise<OpenDatabase> {
  const embedded = url ? undefined : await startEmbedded(dataFolder);
  const pool = new pg.Pool(
    embedded?.pool ?? { connectionString: url, max: 10, connectionTimeoutMillis: 10_000 },
  );
  pool.on("error", (error) => console.error(`A database connection was lost: ${error.message}`));
  // Prisma's adapter sends and reads times as if every session were in UTC.
  pool.on(
    "connect",
    (connection) => void connection.query("SET timezone = 'UTC'; SET jit = off").catch(() => {}),
  );
  const close = async () => {
    await pool.end();
    await embedded?.stop();
  };
  try {
    await prepare(pool, url);
  } catch (error) {
    await close();
    throw error;
  }
  const transactionOptions = { maxWait: 60_000, timeout: 60_000 };
  return { client: new PrismaClient({ adapter: new PrismaPg(pool), transactionOptions }), close };
}

async function prepare(pool: pg.Pool, url: string | undefined): Promise<void> {
  const name = url ? `the database at ${new URL(url).host || "DATABASE_URL"}` : "the embedded database";
  const connection = await pool.connect().catch((error: Error) => {
    const cause = error.message || errorCode(error);
    throw new StartError(
      `Cannot reach ${name} (${cause}): check DATABASE_URL, or unset it to use the embedded one.`,
    );
  });
  try {
    const { rows } = await connection.query<{ server_version: string }>("SHOW server_version");
    const version = parseInt(rows[0]?.server_version ?? "");
    if (version < OLDEST_POSTGRES) {
      throw new StartError(
        `Hookline needs Postgres ${OLDEST_POSTGRES} or later, and ${name} runs ${version}.`,
      );
    }
    await migrate({
      dbClient: connection,
      dir: fileURLToPath(new URL("../prisma/migrations", import.meta.url)),
      direction: "up",
      migrationsTable: "migrations",
      singleTransaction: true,
      advisoryLockMode: "wait",
      logger: { info() {}, warn() {}, error() {} },
    }).catch((error: Error) => {
      throw new StartError(`Cannot migrate ${name}, which is unchanged: ${error.message}.`);
    });
  } finally {
    connection.release();
  }
}
