import pg from "pg";
import { to as copyTo } from "pg-copy-streams";
import { type Chunk, type Contents, quoteList } from "./catalog";

/** Every row, in the order in which it is stored. The connection is free between two chunks. */
export async function* readChunks(
  connection: pg.ClientBase,
  { tables }: Contents,
  schema?: string,
): AsyncGenerator<Chunk> {
  const prefix = schema ? `${pg.escapeIdentifier(schema)}.` : "";
  for (const table of tables) {
    for (let chunk = 0; chunk < table.chunks; chunk++) {
      const copy = copyTo(
        `COPY (SELECT ${quoteList(table.columns)} FROM ONLY ${prefix}${pg.escapeIdentifier(table.name)}
          WHERE ctid >= '(${chunk * table.pagesAChunk},0)' AND ctid < '(${(chunk + 1) * table.pagesAChunk},0)') TO STDOUT`,
      );
      yield { table, rows: Buffer.concat(await connection.query(copy).toArray()) };
    }
  }
}
