import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import pg from "pg";
import { startPostgres } from "@/scripts/postgres.mjs";
import { borrowEmbedded } from "@/server/database/embedded";
import { killWithChildren, until } from "./processes";
import type { Options } from "./run.mjs";

const ADMIN_TOKEN = "made-up-admin-token-1";

export type Query = <Row>(sql: string, values?: unknown[]) => Promise<Row[]>;

interface Replica {
  pid: number;
  url: string;
  exited: Promise<unknown>;
}

/** The app's replicas and their database, with every setting for durability at its default. */
export class Cluster {
  /** Those that are ready. */
  readonly replicas = new Set<Replica>();
  private log = "";
  private postgres: Awaited<ReturnType<typeof startPostgres>> | undefined;
  private readonly databaseUrl: string | undefined;

  constructor(
    private readonly folder: string,
    private readonly options: Options,
  ) {
    mkdirSync(folder);
    if (options.database === "postgres")
      this.databaseUrl = `postgres://postgres@localhost/postgres?host=${folder}`;
  }

  /** Starts whatever is not running. */
  async start(): Promise<void> {
    if (this.databaseUrl) this.postgres ??= await startPostgres(this.folder, []);
    const length = this.options.replicas - this.replicas.size;
    await Promise.all(Array.from({ length }, () => this.startReplica()));
  }

  async killReplica(url: string): Promise<void> {
    await this.endReplicas("SIGKILL", url);
  }

  /** The embedded database dies with its server. */
  async killDatabase(): Promise<void> {
    await (this.postgres?.pid ? killWithChildren(this.postgres.pid) : this.endReplicas("SIGKILL"));
    this.postgres = undefined;
  }

  /** Calls the API as the admin, waiting out any outage. */
  call(method: string, path: string): Promise<{ total?: number }> {
    const send = async () => {
      const [replica] = this.replicas;
      const headers = { authorization: `Bearer ${ADMIN_TOKEN}` };
      const response = await fetch(`${replica?.url}/api/v1${path}`, { method, headers });
      return response.status < 500 ? response.json() : undefined;
    };
    return until(`${path} is answered`, () => send().catch(() => undefined), 200);
  }

  /** Looks into the database itself. The embedded one's server waits meanwhile. */
  async inspect<Result>(work: (query: Query) => Promise<Result>): Promise<Result> {
    const pool = this.databaseUrl
      ? new pg.Pool({ connectionString: this.databaseUrl })
      : borrowEmbedded(join(this.folder, "app")).pool;
    return work(async (sql, values) => (await pool.query(sql, values)).rows).finally(() => pool.end());
  }

  /** The causes of the last answers of 500, or else the end of the replicas' logs. */
  describeFailures(): string {
    return (
      this.log
        .match(/^.*"A request failed".*$/gm)
        ?.slice(-5)
        .join("\n") ?? this.log.slice(-4000)
    );
  }

  async stop(): Promise<void> {
    await this.endReplicas("SIGTERM");
    await this.postgres?.stop();
  }

  private async endReplicas(signal: NodeJS.Signals, onlyUrl?: string): Promise<void> {
    const ending = [...this.replicas].filter(({ url }) => url === (onlyUrl ?? url));
    for (const replica of ending) {
      this.replicas.delete(replica);
      process.kill(replica.pid, signal);
    }
    await Promise.all(ending.map(({ exited }) => exited));
  }

  private async startReplica(): Promise<void> {
    const env: NodeJS.ProcessEnv = {
      NODE_ENV: "production",
      DATABASE_URL: this.databaseUrl,
      HOOKLINE_SECRET: "made-up-signing-secret",
      HOOKLINE_ADMIN_EMAIL: "admin@example.com",
      HOOKLINE_ADMIN_PASSWORD: "made-up-password",
      HOOKLINE_ADMIN_TOKEN: ADMIN_TOKEN,
    };
    const args = ["bin/hookline.mjs", "serve", "--port", "0", "--data", join(this.folder, "app")];
    const child = spawn(process.execPath, args, { env });
    let output = "";
    child.stdout.on("data", (text) => (output += text));
    child.stderr.on("data", (text) => (this.log += text));
    const url = await until("a replica is ready", () => {
      if (child.exitCode !== null) throw new Error(`A replica did not start: ${this.log.slice(-2000)}`);
      return /ready at (\S+)/.exec(output)?.[1];
    });
    const replica = { pid: child.pid ?? NaN, url, exited: once(child, "exit") };
    this.replicas.add(replica);
    child.on("exit", () => {
      if (this.replicas.has(replica)) throw new Error(`A replica ended by itself: ${this.log.slice(-2000)}`);
    });
  }
}
