import { connect, type Database, type Storage, withConnection } from "../database/connect";
import { hasEmbedded } from "../database/embedded";
import { Prisma } from "../database/generated/client";
import { appliedMigrations, knownMigrations, refuseNewer } from "../database/migrate";
import { prismaClientOf } from "../database/open";
import { StartError } from "../errors";
import { setRuntime } from "../runtime";
import { readConfig } from "../start/config";

/** Connects a console command to a database that a server has used. A mistyped folder creates nothing. */
export async function withExisting<Result>(
  storage: Storage,
  work: (database: Database, migrations: string[]) => Promise<Result>,
): Promise<Result> {
  const advice = "name the server's folder with --data, or its Postgres with DATABASE_URL.";
  if (!storage.databaseUrl && !hasEmbedded(storage.dataFolder))
    throw new StartError(`There is no database in ${storage.dataFolder} that this user can read: ${advice}`);
  const database = await connect(storage, "command");
  try {
    const migrations = await withConnection(database, appliedMigrations);
    if (migrations.length === 0) throw new StartError(`Hookline has never used ${database.name}: ${advice}`);
    refuseNewer(migrations, database.name);
    return await work(database, migrations);
  } finally {
    await database.close();
  }
}

/**
 * Runs `work` with `db()` as in the server, whether or not one is running. A running embedded server waits
 * meanwhile, so ask the person for anything beforehand.
 */
export function withDatabase<Result>(storage: Storage, work: () => Promise<Result>): Promise<Result> {
  const { publicUrl, providers, secret = "" } = readConfig([], process.env);
  return withExisting(storage, (database, migrations) => {
    if (migrations.length < knownMigrations().length)
      throw new StartError(
        `An older release wrote ${database.name}: run \`hookline serve\` once to migrate it.`,
      );
    setRuntime({
      database: prismaClientOf(database),
      pool: database.pool,
      fragments: Prisma,
      secret,
      publicUrl,
      providers,
      isDemo: false,
    });
    return work();
  });
}
