import pg from "pg";
import * as v from "valibot";
import { MIGRATIONS_TABLE } from "../database/migrate";

/** Rows are moved this many pages of 8 KB at a time, since PGlite cannot be made to wait in the middle of a COPY. */
const PAGES_A_CHUNK = 256;

const count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));

export const contentsSchema = v.object({
  tables: v.array(
    v.object({
      name: v.string(),
      columns: v.array(v.string()),
      /** A partitioned table has no rows of its own, and so no chunks. */
      chunks: count,
      pagesAChunk: count,
      partition: v.nullable(
        v.object({
          parent: v.string(),
          bound: v.pipe(v.string(), v.regex(/^(DEFAULT|FOR VALUES [^;]+)$/)),
          options: v.array(v.pipe(v.string(), v.regex(/^\w+=[\w.]+$/))),
          /** Statements for the keys and indexes that it has and its parent does not. */
          own: v.array(
            v.pipe(v.string(), v.regex(/^(ALTER TABLE \S+ ADD CONSTRAINT|CREATE (UNIQUE )?INDEX) [^;]+$/)),
          ),
        }),
      ),
    }),
  ),
  sequences: v.array(v.object({ name: v.string(), lastValue: v.nullable(v.string()) })),
});

export type Contents = v.InferOutput<typeof contentsSchema>;
export type Table = Contents["tables"][number];

/** Some whole rows of one table, in COPY's text format, which every version of Postgres reads alike. */
export interface Chunk {
  table: Table;
  rows: Buffer;
}

export const quoteList = (names: string[]) => names.map(pg.escapeIdentifier).join(", ");

/** Until the transaction ends, values are written and read the same way whatever the server's settings. */
export const PORTABLE_SETTINGS = `
  SET LOCAL DateStyle = ISO; SET LOCAL IntervalStyle = postgres; SET LOCAL extra_float_digits = 3;
  SET LOCAL statement_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = 0`;

/** The tables and sequences of the current schema, each partition after its parent. */
export async function readContents(connection: pg.ClientBase): Promise<Contents> {
  const tables = await connection.query<Table>(
    `SELECT relname AS name,
       ARRAY(SELECT attname::text FROM pg_attribute
         WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped AND attgenerated = '' ORDER BY attnum) AS columns,
       ceil(bytes / current_setting('block_size')::float8 / pages)::int AS chunks,
       pages AS "pagesAChunk",
       (SELECT json_build_object('parent', parent.relname, 'bound', pg_get_expr(c.relpartbound, c.oid),
           'options', coalesce(c.reloptions, '{}'),
           'own', ARRAY(
             SELECT format('ALTER TABLE %I ADD CONSTRAINT %I %s', c.relname, conname, pg_get_constraintdef(oid))
             FROM pg_constraint WHERE conrelid = c.oid AND contype <> 'n' AND coninhcount = 0
             UNION ALL
             SELECT pg_get_indexdef(indexrelid, 0, true) FROM pg_index JOIN pg_class i ON i.oid = indexrelid
             WHERE indrelid = c.oid AND NOT i.relispartition
               AND NOT EXISTS (SELECT FROM pg_constraint WHERE conindid = indexrelid AND conrelid = c.oid)))
         FROM pg_inherits JOIN pg_class parent ON parent.oid = inhparent
         WHERE inhrelid = c.oid AND c.relispartition) AS partition
     FROM pg_class c, pg_relation_size(c.oid) bytes,
       -- Fewer pages at a time of a table whose long values are stored elsewhere.
       LATERAL (SELECT greatest(1, $2 * bytes / greatest(1, pg_table_size(c.oid)))::int AS pages) chunk
     WHERE relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema())
       AND relkind IN ('r', 'p') AND relname <> $1
       AND NOT EXISTS (SELECT FROM pg_depend WHERE objid = c.oid AND classid = c.tableoid AND deptype = 'e')
     ORDER BY relispartition, relname`,
    [MIGRATIONS_TABLE, PAGES_A_CHUNK],
  );
  const sequences = await connection.query<Contents["sequences"][number]>(
    `SELECT sequencename AS name, last_value::text AS "lastValue" FROM pg_sequences
     WHERE schemaname = current_schema() AND sequencename <> $1 ORDER BY sequencename`,
    [`${MIGRATIONS_TABLE}_id_seq`],
  );
  return { tables: tables.rows, sequences: sequences.rows };
}

/** The tables that are no partition. */
export const topTables = ({ tables }: Contents) =>
  tables.filter((table) => !table.partition).map(({ name }) => name);
