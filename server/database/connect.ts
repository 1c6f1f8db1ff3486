import type pg from "pg";
import { errorCode, StartError } from "../errors";
import { borrowEmbedded, type Connections, startEmbedded } from "./embedded";
import { lockFolder } from "./lock-folder";
import { createPool } from "./pool";

const OLDEST_POSTGRES = 15;

/** Postgres at `databaseUrl`, or else the embedded database in `dataFolder`. */
export interface Storage {
  databaseUrl: string | undefined;
  dataFolder: string;
}

export interface Database extends Connections {
  /** For messages, such as "the database at db:5432". */
  name: string;
  /** The embedded database of a running server, which waits for as long as this stays open. */
  isBorrowed: boolean;
}

/** Only the server's connections are pipelined: a backup's COPY cannot be. */
type User = "server" | "command";

/** Reaches the database as it is, without migrating it. Only a console command may borrow a running server's. */
export async function connect({ databaseUrl, dataFolder }: Storage, user: User): Promise<Database> {
  const database = databaseUrl ? connectPostgres(databaseUrl, user) : await connectEmbedded(dataFolder, user);
  await checkVersion(database, databaseUrl).catch(async (error: unknown) => {
    await database.close();
    throw error;
  });
  return database;
}

/** Runs `work` on one connection of the pool. */
export async function withConnection<Result>(
  { pool }: Connections,
  work: (connection: pg.PoolClient) => Promise<Result>,
): Promise<Result> {
  const connection = await pool.connect();
  return work(connection).finally(() => connection.release());
}

function connectPostgres(url: string, user: User): Database {
  const pool = createPool({
    connectionString: url,
    max: 10,
    connectionTimeoutMillis: 10_000,
    keepAlive: true,
    pipeline: user === "server",
  });
  const name = `the database at ${new URL(url).host || "DATABASE_URL"}`;
  return { pool, name, isBorrowed: false, close: () => pool.end() };
}

async function connectEmbedded(dataFolder: string, user: User): Promise<Database> {
  const name = `the database in ${dataFolder}`;
  const lock = await lockFolder(dataFolder).catch((error: unknown) => {
    throw new StartError(
      `Cannot use the data folder ${dataFolder} (${errorCode(error)}): run this as the user who owns it, or choose another with --data.`,
    );
  });
  if (lock) return { ...(await startEmbedded(dataFolder, lock, user === "server")), name, isBorrowed: false };
  if (user === "command") return { ...borrowEmbedded(dataFolder), name, isBorrowed: true };
  throw new StartError(
    `The data folder ${dataFolder} is in use by another Hookline: stop that one, or choose another folder with --data.`,
  );
}

async function checkVersion({ pool, name }: Database, url: string | undefined): Promise<void> {
  const { rows } = await pool
    .query<{ server_version: string }>("SHOW server_version")
    .catch((error: Error) => {
      const advice = url ? "check DATABASE_URL, or unset it to use the embedded one" : "try again";
      throw new StartError(`Cannot reach ${name} (${error.message || errorCode(error)}): ${advice}.`);
    });
  const version = parseInt(rows[0]?.server_version ?? "");
  if (version < OLDEST_POSTGRES)
    throw new StartError(`Hookline needs Postgres ${OLDEST_POSTGRES} or later, and ${name} runs ${version}.`);
}
