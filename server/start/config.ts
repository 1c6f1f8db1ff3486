import { resolve } from "node:path";
import { parseArgs } from "node:util";
import * as v from "valibot";
import { emailSchema, passwordSchema } from "../auth/account-fields";
import { StartError } from "../errors";
import { describeIssue, integerText } from "../http/fields";

export const USAGE = `Usage: hookline serve [--port N] [--host H] [--data DIR] [--demo]

  --port N    The port to listen on (default: $PORT, else 3000; 0 picks a free one)
  --host H    The address to listen on (default: 127.0.0.1, this machine only)
  --data DIR  Where the embedded database and the signing secret live (default: .hookline-data)
  --demo      Serve a made-up team's 90 days from a temporary database

With DATABASE_URL set, Hookline uses that Postgres.`;

const urlWith = (protocols: RegExp, message: string) =>
  v.pipe(
    v.string(),
    v.check((text) => protocols.test(URL.parse(text)?.protocol ?? ""), message),
  );

const secret = v.pipe(v.string(), v.regex(/^\S{16,}$/, "Use at least 16 characters, with no spaces"));

const settingsSchema = v.object({
  "--port": integerText(0, 65535),
  DATABASE_URL: v.optional(
    urlWith(/^postgres(ql)?:$/, "Expected postgres://user:password@host:port/database"),
  ),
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
  const {
    port = env.PORT || "3000",
    host = "127.0.0.1",
    data = ".hookline-data",
    demo = false,
  } = readFlags(args);
  const setVariables = Object.fromEntries(Object.entries(env).filter(([, value]) => value));
  const parsed = v.safeParse(settingsSchema, { ...setVariables, "--port": port });
  if (!parsed.success) throw new StartError(describeIssue(parsed.issues[0]));
  const settings = parsed.output;
  return {
    port: settings["--port"],
    host,
    dataFolder: resolve(data),
    databaseUrl: settings.DATABASE_URL,
    publicUrl: settings.HOOKLINE_URL?.origin,
    secret: settings.HOOKLINE_SECRET,
    admin: {
      email: settings.HOOKLINE_ADMIN_EMAIL,
      password: settings.HOOKLINE_ADMIN_PASSWORD,
      token: settings.HOOKLINE_ADMIN_TOKEN,
    },
    isDemo: demo,
  };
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
