import { readdirSync } from "node:fs";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { runner } from "node-pg-migrate";
import type { ClientBase } from "pg";
import { StartError } from "../errors";

export const MIGRATIONS_TABLE = "migrations";

const FOLDER = fileURLToPath(new URL("../prisma/migrations", import.meta.url));

/** This release's migrations, in order. */
export function knownMigrations(): string[] {
  return readdirSync(FOLDER)
    .map((file) => basename(file, ".sql"))
    .toSorted();
}

export async function appliedMigrations(connection: ClientBase): Promise<string[]> {
  const { rows: found } = await connection.query("SELECT WHERE to_regclass($1) IS NOT NULL", [
    MIGRATIONS_TABLE,
  ]);
  if (found.length === 0) return [];
  const { rows } = await connection.query<{ name: string }>(
    `SELECT name FROM ${MIGRATIONS_TABLE} ORDER BY id`,
  );
  return rows.map(({ name }) => name);
}

/** Older code would misread such data, or damage it. `subject` names what holds it. */
export function refuseNewer(migrations: string[], subject: string): void {
  const known = knownMigrations();
  const unknown = migrations.find((name) => !known.includes(name));
  if (unknown) {
    throw new StartError(
      `A newer release of Hookline wrote ${subject} (migration ${unknown}), so nothing was changed: upgrade Hookline to use it.`,
    );
  }
}

/** Applies the missing migrations, or the first `count` of them, all or none. */
export async function migrate(connection: ClientBase, databaseName: string, count = Infinity): Promise<void> {
  refuseNewer(await appliedMigrations(connection), databaseName);
  const { rows } = await connection.query<{ name: string | null }>("SELECT current_schema() AS name");
  await runner({
    count,
    migrationsSchema: rows[0]?.name ?? "public",
    dbClient: connection,
    dir: FOLDER,
    direction: "up",
    migrationsTable: MIGRATIONS_TABLE,
    singleTransaction: true,
    advisoryLockMode: "wait",
    logger: { info() {}, warn() {}, error() {} },
  }).catch((error: Error) => {
    throw new StartError(`Cannot migrate ${databaseName}, which is unchanged: ${error.message}.`);
  });
}
