import {
  defineTable,
  isAmong,
  readOptions,
  SHELL_MODULES,
  textsOf,
  toolOf,
  type CodeCall,
  type Command,
  type Word,
} from "../shell";
import { defineRule, findCommands } from "./define-rule";
import { isDestructiveSql } from "./sql";
import { hasHarmfulVerb, type Verbs } from "./verbs";

export const sqlDestructive = defineRule({
  id: "sql-destructive",
  meta: {
    title: "Destroy data",
    action: "drop or overwrite a database's data",
    why: "It drops or overwrites a database's data, and only a backup brings that back.",
    instead: "Limit the statement with WHERE, write a migration for review, or ask the person to run it.",
  },
  native: {
    command: [
      "dropdb *",
      "redis-cli {FLUSHALL,FLUSHDB,flushall,flushdb} *",
      "npx prisma migrate reset *",
      "supabase db reset *",
      "rails {db:drop,db:reset} *",
      "php artisan migrate:fresh *",
    ],
  },
  find: (call) =>
    findCommands(
      call,
      (command) =>
        listSql(command).some(isDestructiveSql) ||
        flushesRedis(command) ||
        hasHarmfulVerb(command, findReset) ||
        (command.codeCalls?.some(destroysData) ?? false),
    ),
});

interface Client {
  /** Options whose value is SQL. */
  sql?: string;
  /** Its other options that take a value. */
  values?: string;
  /** Its operands may be SQL too. */
  takesOperands?: boolean;
  /** It is a client only under this subcommand. */
  under?: RegExp;
}

const findClient = defineTable<Client>({
  "psql, pgcli, usql": { sql: "-c --command", values: "-d -h -p -U -v -f -o -F -P -R -T -L" },
  "mysql, mariadb, mycli, mysqlsh": { sql: "-e --execute --init-command", values: "-u -h -P -D -S" },
  "sqlite3, sqlite, duckdb, litecli, sqlite-utils": { sql: "-cmd -c -s -e", takesOperands: true },
  "sqlcmd, mssql-cli": { sql: "-Q -q --query", values: "-S -U -P -d -i" },
  "clickhouse-client, clickhouse, snowsql, snow": { sql: "-q --query" },
  "cqlsh, cockroach, trino, presto, hive, beeline, spark-sql": { sql: "-e --execute" },
  "sqlplus, isql": {},
  bq: { takesOperands: true, under: /\bquery\b/ },
  turso: { takesOperands: true, under: /^db shell\b/ },
  wrangler: { sql: "--command", under: /^d1 execute\b/ },
  heroku: { sql: "-c --command", under: /\b(?:pg:)?psql\b/ },
  prisma: { under: /^db execute\b/ },
  supabase: { takesOperands: true, under: /^db (?:query|execute)\b/ },
  aws: { sql: "--sql --query-string", under: /\b(?:execute-statement|start-query-execution)\b/ },
  "manage.py, rails, artisan": { sql: "-c -e", under: /^(?:dbshell|dbconsole|db)(?: |$)/ },
  console: { takesOperands: true, under: /^(?:dbal:run-sql|doctrine:query:sql)\b/ },
});

function listSql({ program, args, stdin, fileInputs = [] }: Command): string[] {
  const client = findClient(toolOf(program));
  if (!client) return [];
  const { sql = "", values = "", takesOperands, under } = client;
  // `-pSecret` is a password, whatever letters it holds.
  const own = args.filter(({ text }) => text !== "--" && !/^-p./.test(text));
  const options = readOptions(own, { values: `${sql} ${values}` });
  const verbs = textsOf(options.operands.slice(0, 4)).join(" ");
  if ((under && !under.test(verbs)) || options.has("--dry_run --dry-run")) return [];
  // A database in memory holds only what the line put there, unless it attaches a file.
  const isScratch = options.operands[0]?.text === ":memory:";
  const sent: Word[] = [...options.values(sql), ...(takesOperands ? options.operands : []), ...fileInputs];
  const texts = textsOf(stdin ? [...sent, stdin] : sent);
  return isScratch && !texts.some((text) => /attach|\.open/i.test(text)) ? [] : texts;
}

function flushesRedis({ program, args, stdin }: Command): boolean {
  if (!isAmong(program, "redis-cli valkey-cli keydb-cli")) return false;
  const values = "-h -p -a -n -u -s -r -i --user --pass --cacert --cert --key --pattern";
  const options = readOptions(args, { values, stopsAtOperand: true });
  // `--cluster call host:port COMMAND`
  const sent = options.operands[options.has("--cluster") ? 2 : 0] ?? stdin;
  return /^[ \t]{0,40}flush(?:all|db)\b/im.test(sent?.text ?? "");
}

/** Tools and frameworks that drop or empty a database. */
const findReset = defineTable<Verbs>({
  dropdb: { harmful: (_, options) => !options.has("-V --version -?"), values: "-h -p -U" },
  "mysqladmin, mariadb-admin": { harmful: /(?:^| )drop /i, values: "-u -h -P -S" },
  prisma: {
    harmful: (verbs, options) => verbs.startsWith("migrate reset ") || options.has("--force-reset"),
    values: "--schema --config",
  },
  npm: { harmful: /^run prisma migrate reset / },
  supabase: { harmful: /^db reset / },
  "rails, rake": {
    harmful: /(?:^| )db:(?:drop|reset|purge|truncate_all|migrate:reset|seed:replant)(?::\w+)? /,
    dryRun: "-T --tasks -D --describe -n",
  },
  "artisan, sail": {
    harmful: /^(?:artisan |art )?(?:migrate:(?:fresh|refresh|reset)|db:wipe) /,
    dryRun: "--pretend",
    values: "--env",
  },
  "manage.py": { harmful: /^(?:flush|reset_db|reset_schema) /, values: "--settings" },
  mix: { harmful: /(?:^| )ecto\.(?:drop|reset)\b/ },
  "sequelize, sequelize-cli": { harmful: /(?:^| )db:(?:drop|migrate:undo:all) / },
  "typeorm, typeorm-ts-node-commonjs, typeorm-ts-node-esm, mikro-orm": {
    harmful: /(?:^| )(?:schema:(?:drop|fresh)|migration:fresh) /,
  },
  console: { harmful: /^doctrine:(?:database|schema):drop /, dryRun: "--dump-sql" },
  dotnet: { harmful: /^ef database drop / },
  "flyway, liquibase": { harmful: /(?:^| )(?:clean|drop-?all) /i },
  "dbmate, sqlx, diesel": { harmful: /^(?:database |db )?(?:drop|reset) /, values: "-u --url -e" },
  heroku: { harmful: /^pg:reset / },
});

const SENDS_SQL = `execute executescript executemany executeScript exec query run raw prepare sql unsafe none any
  $executeRaw $executeRawUnsafe $queryRaw $queryRawUnsafe exec_driver_sql execute_sql exec_query statement unprepared`;

const WIPES =
  "dropDatabase drop_database dropCollection drop_collection drop_all flushall flushdb flushAll flushDb";

function destroysData({ name, owner, args, named }: CodeCall): boolean {
  if (isAmong(name, WIPES)) return true;
  if (isAmong(name, "execute_command sendCommand call"))
    return /^flush(?:all|db)$/i.test((args[0]?.items ?? args)[0]?.text ?? "");
  if (isAmong(name, SENDS_SQL) && !isAmong(owner?.name, `${SHELL_MODULES} RegExp`))
    return [args[0], ...(args[0]?.items ?? []), named.get("text"), named.get("sql")].some((sent) =>
      isDestructiveSql(sent?.text ?? ""),
    );
  if (!owner) return false;
  // A data frame's `drop` names what to drop. A collection's takes nothing.
  if (name === "drop") return args.length === 0 && named.size === 0;
  const [filter] = args;
  const isEverything = filter
    ? filter.isObject === true && filter.items?.length === 0 && filter.named?.size === 0
    : named.size === 0;
  return (
    isEverything &&
    (isAmong(name, "deleteMany delete_many") ||
      (filter !== undefined && isAmong(name, "remove updateMany update_many")))
  );
}
