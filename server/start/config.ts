import { resolve } from "node:path";
import { parseArgs } from "node:util";
import * as v from "valibot";
import { readAccessConfig } from "../auth/access-config";
import { emailSchema, passwordSchema } from "../auth/account-fields";
import type { Storage } from "../database/connect";
import { StartError } from "../errors";
import { describeIssue, integerText } from "../http/fields";
import { LOG_LEVELS } from "../observability/start-log";
import { defaultDataFolder } from "./data-folder";

export const USAGE = `Usage: hookline serve [--port N] [--host H] [--data DIR] [--demo]

  --port N    The port to listen on (default: $PORT, else 3000; 0 picks a free one)
  --host H    The address to listen on (default: 127.0.0.1, this machine only)
  --data DIR  Where the embedded database and the signing secret live
              (default: $HOOKLINE_DATA, else ~/.local/share/hookline-server, or .hookline-data in a clone)
  --demo      Serve a made-up team's 90 days from a temporary database

With DATABASE_URL set, Hookline uses that Postgres.`;

const urlWith = (protocols: RegExp, message: string) =>
  v.pipe(
    v.string(),
    v.check((text) => protocols.test(URL.parse(text)?.protocol ?? ""), message),
  );

const secret = v.pipe(v.string(), v.regex(/^\S{16,}$/, "Use at least 16 characters, with no spaces"));

const postgresUrl = urlWith(/^postgres(ql)?:$/, "Expected postgres://user:password@host:port/database");

const storageSchema = v.object({
  DATABASE_URL: v.optional(postgresUrl),
  HOOKLINE_DATA: v.optional(v.string()),
});

const settingsSchema = v.object({
  "--port": integerText(0, 65535),
  ...storageSchema.entries,
  DATABASE_READ_URL: v.optional(postgresUrl),
  HOOKLINE_LOG_LEVEL: v.optional(v.picklist(LOG_LEVELS)),
  HOOKLINE_METRICS_TOKEN: v.optional(secret),
  HOOKLINE_URL: v.optional(
    v.pipe(
      urlWith(/^https?:$/, "Expected an address such as https://hookline.example.com"),
      v.transform((text) => new URL(text)),
      v.check((url) => url.pathname === "/", "Hookline needs a host name of its own, with no path"),
    ),
  ),
  HOOKLINE_SECRET: v.optional(secret),
  HOOKLINE_ADMIN_EMAIL: v.optional(emailSchema),
  HOOKLINE_ADMIN_PASSWORD: v.optional(passwordSchema),
  HOOKLINE_ADMIN_TOKEN: v.optional(secret),
});

export type Config = ReturnType<typeof readConfig>;

export function readConfig(args: string[], env: NodeJS.ProcessEnv) {
  const { port = env.PORT || "3000", host = "127.0.0.1", data, demo = false } = readFlags(args);
  const settings = readSettings(settingsSchema, { ...env, "--port": port });
  if (settings.DATABASE_READ_URL && !settings.DATABASE_URL)
    throw new StartError("DATABASE_READ_URL names a read replica: also set DATABASE_URL to its primary.");
  return {
    port: settings["--port"],
    host,
    ...readStorage(data, env),
    databaseReadUrl: settings.DATABASE_READ_URL,
    logLevel: settings.HOOKLINE_LOG_LEVEL,
    metricsToken: settings.HOOKLINE_METRICS_TOKEN,
    publicUrl: settings.HOOKLINE_URL?.origin,
    secret: settings.HOOKLINE_SECRET,
    admin: {
      email: settings.HOOKLINE_ADMIN_EMAIL,
      password: settings.HOOKLINE_ADMIN_PASSWORD,
      token: settings.HOOKLINE_ADMIN_TOKEN,
    },
    ...readAccessConfig(withoutEmpty(env), host),
    isDemo: demo,
  };
}

/** Where the data is, given the `--data` flag. */
export function readStorage(data: string | undefined, env: NodeJS.ProcessEnv): Storage {
  const { DATABASE_URL, HOOKLINE_DATA } = readSettings(storageSchema, env);
  return { databaseUrl: DATABASE_URL, dataFolder: resolve(data ?? HOOKLINE_DATA ?? defaultDataFolder(env)) };
}

const withoutEmpty = (env: NodeJS.ProcessEnv) =>
  Object.fromEntries(Object.entries(env).filter(([, value]) => value));

function readSettings<Output>(schema: v.GenericSchema<unknown, Output>, env: NodeJS.ProcessEnv): Output {
  const parsed = v.safeParse(schema, withoutEmpty(env));
  if (!parsed.success) throw new StartError(describeIssue(parsed.issues[0]));
  return parsed.output;
}

function readFlags(args: string[]) {
  try {
    return parseArgs({
      args,
      options: {
        port: { type: "string" },
        host: { type: "string" },
        data: { type: "string" },
        demo: { type: "boolean" },
      },
    }).values;
  } catch (error) {
    throw new StartError(`${error instanceof Error ? error.message : "Bad arguments"}\n\n${USAGE}`);
  }
}
