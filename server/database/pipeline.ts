import type pg from "pg";
import PQueue from "p-queue";
import { runtime } from "../runtime";
import type { Prisma } from "./generated/client";
import { nameStatement, PREPARED } from "./prepared";

/** What a transaction of either kind can do: Prisma's, or a pipelined one. */
export interface Statements {
  $queryRaw<Rows>(statement: Prisma.Sql): Promise<Rows>;
  $executeRaw(statement: Prisma.Sql): Promise<unknown>;
}

/** Statements that run in the order of their calls, even when one is not waited for. */
export interface Pipeline extends Statements {
  isInOrder: true;
}

/** Planning a small batch's statements takes longer than running them. A plan outlives the table's being small, so it must use an index. */
const REUSE_PLANS = `${PREPARED}SELECT set_config('plan_cache_mode', 'force_generic_plan', true), set_config('enable_seqscan', 'off', true)`;

/** With one connection, they wait here and not in the pool, so that a lone statement waits for one of them at most. */
const turns = new PQueue({ concurrency: 1 });

/**
 * A transaction that waits only for what it reads. `$executeRaw` returns once its statement is sent, and a failure
 * comes out of the next read or of the commit. So the database does not stand idle, with its locks held, while this
 * thread is busy with other requests.
 */
export async function inPipeline<Result>(work: (transaction: Pipeline) => Promise<Result>): Promise<Result> {
  const { pool } = runtime();
  const isShared = pool.options.max === 1;
  async function run() {
    const connection = await pool.connect();
    const sent = await sendAll(connection, work);
    // With no other connection to go to, whoever is next does best to queue up behind the commit.
    if (!isShared) await sent.outcome.catch(() => {});
    connection.release();
    return sent;
  }
  return (await (isShared ? turns.add(run) : run())).outcome;
}

/** Resolves once the transaction's last statement is sent. */
async function sendAll<Result>(connection: pg.PoolClient, work: (transaction: Pipeline) => Promise<Result>) {
  let isOpen = true;
  let answer: Promise<pg.QueryResult> | undefined;
  let answers: Promise<unknown> = Promise.resolve();
  function send(text: string, values: unknown[] = []): Promise<unknown> {
    // When one branch of `work` fails, another may still be running, and the connection is someone else's by then.
    if (!isOpen) throw new Error("The transaction has ended.");
    answer = connection.query({ name: nameStatement({ sql: text }), text, values });
    answers = Promise.all([answers, answer]).then(([, { rows }]) => rows);
    answers.catch(() => {});
    return answers;
  }
  void send("BEGIN");
  void send(REUSE_PLANS);
  const working = work({
    isInOrder: true,
    $queryRaw: async <Rows>({ text, values }: Prisma.Sql) => (await send(text, values)) as Rows,
    $executeRaw: async ({ text, values }) => void send(text, values),
  });
  const [{ status }] = await Promise.allSettled([working]);
  const ending = send(status === "fulfilled" ? "COMMIT" : "ROLLBACK");
  isOpen = false;
  // `ending` rejects at the first failure, which may be long before the last answer.
  const outcome = Promise.allSettled([answer]).then(async () => (await Promise.all([working, ending]))[0]);
  outcome.catch(() => {});
  return { outcome };
}
