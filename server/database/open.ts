import { PrismaPg } from "@prisma/adapter-pg";
import { connect, type Database, type Storage, withConnection } from "./connect";
import { PrismaClient } from "./generated/client";
import { migrate } from "./migrate";
import { nameStatement } from "./prepared";

export interface OpenDatabase extends Database {
  client: PrismaClient;
}

/** Connects to the server's database, and migrates it. */
export async function openDatabase(storage: Storage): Promise<OpenDatabase> {
  const database = await connect(storage, "server");
  try {
    await withConnection(database, (connection) => migrate(connection, database.name));
  } catch (error) {
    await database.close();
    throw error;
  }
  return { ...database, client: prismaClientOf(database) };
}

export function prismaClientOf({ pool }: Pick<Database, "pool">): PrismaClient {
  const transactionOptions = { maxWait: 60_000, timeout: 60_000 };
  return new PrismaClient({
    adapter: new PrismaPg(pool, { statementNameGenerator: nameStatement }),
    transactionOptions,
  });
}
