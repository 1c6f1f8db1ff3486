import * as v from "valibot";
import { hasRole, type Role } from "@/core/roles";
import type { Actor } from "../auth/actor";
import { signedInActor } from "../auth/session";
import { actorForToken } from "../auth/tokens";
import { Refusal } from "../errors";
import { checkPersonFilter, hideNames } from "../hidden-names";
import { runtime } from "../runtime";
import { answerFault } from "./answer-fault";
import { auditExport } from "./audit-export";
import { describeIssue } from "./fields";
import { readJson } from "./read-json";

const SLOW_BODY_MS = 50;
const DEFAULT_MAX_BODY_BYTES = 256 * 1024;

interface Definition<Access, Params, Query, Body> {
  /** The least role that may call it, or "anyone" for strangers too. */
  access: Access;
  /** What may stand for the person. By default a browser session or an API token, and no machine's token. */
  credentials?: readonly ("session" | "api" | "machine")[];
  params?: v.GenericSchema<unknown, Params> | undefined;
  query?: v.GenericSchema<unknown, Query>;
  body?: v.GenericSchema<unknown, Body>;
  maxBodyBytes?: number;
  /** It manages the team and tells nothing of anyone's work, so it names people even where names are hidden. */
  showsNames?: boolean;
  /** A list's columns, for the OpenAPI description. */
  columns?: readonly string[];
  /** Puts each answer in the audit log. A CSV file gets there without this. */
  exports?: "policy";
}

/** A handler that carries its definition, from which the OpenAPI description is made. */
export interface Route {
  (request: Request, context: { params: Promise<unknown> }): Promise<Response>;
  definition: Definition<Role | "anyone", unknown, unknown, unknown>;
}

interface Input<Access, Params, Query, Body> {
  actor: Access extends Role ? Actor : undefined;
  params: Params;
  query: Query;
  body: Body;
  request: Request;
}

export const DEFAULT_CREDENTIALS = ["session", "api"] as const;

/** For what a recorder calls. */
export const ANY_CREDENTIAL = ["session", "api", "machine"] as const;

/** Checks access, parses the input and answers refusals. What `handle` returns is sent as JSON. */
export function route<Access extends Role | "anyone", Params, Query, Body>(
  definition: Definition<Access, Params, Query, Body>,
  handle: (input: Input<Access, Params, Query, Body>) => unknown,
): Route {
  const answer = async (request: Request, context: { params: Promise<unknown> }): Promise<Response> => {
    try {
      const { access, credentials = DEFAULT_CREDENTIALS, maxBodyBytes = DEFAULT_MAX_BODY_BYTES } = definition;
      const check = async () => (access === "anyone" ? undefined : admit(request, access, credentials));
      let actor = await check();
      const entries = [...new URL(request.url).searchParams].filter(([, value]) => value !== "");
      const params = parse(definition.params, await context.params);
      const query = parse(definition.query, Object.fromEntries(entries));
      const askedAt = performance.now();
      const body = definition.body && parse(definition.body, await readJson(request, maxBodyBytes));
      // A body that is sent slowly must not outlast its sender's removal.
      if (performance.now() - askedAt > SLOW_BODY_MS) actor = await check();
      const input = { actor, params, query, body, request };
      if (!definition.showsNames) await checkPersonFilter(query, actor?.id);
      const result = await handle(input as Input<Access, Params, Query, Body>);
      if (!definition.showsNames) await hideNames(result, actor?.id);
      if (!(result instanceof Response)) return Response.json(result ?? {});
      const isCsv = result.headers.get("content-type")?.startsWith("text/csv");
      const exported = isCsv ? "csv" : definition.exports;
      if (actor && exported) await auditExport(actor, exported, new URL(request.url));
      return result;
    } catch (error) {
      if (error instanceof Refusal)
        return Response.json({ error: error.message }, { status: error.status, headers: error.headers });
      return answerFault(error);
    }
  };
  return Object.assign(answer, { definition });
}

async function admit(request: Request, role: Role, credentials: readonly string[]): Promise<Actor> {
  const token = /^Bearer +(\S+)$/i.exec(request.headers.get("authorization") ?? "")?.[1];
  const actor = token ? await actorForToken(token) : await signedInActor();
  if (!actor) throw new Refusal(401, "Sign in, or send a token as `Authorization: Bearer`.");
  if (!token && request.method !== "GET" && isCrossOrigin(request)) {
    throw new Refusal(403, "Another site may not make changes with your session.");
  }
  if (!credentials.includes(actor.token?.kind ?? "session")) {
    throw new Refusal(
      403,
      actor.token?.kind === "machine"
        ? "A machine's token can only send events and read policy. Create an API token in Settings."
        : "This cannot be done with the kind of credential that you sent.",
    );
  }
  if (!hasRole(actor.role, role))
    throw new Refusal(403, `This needs the ${role} role, and yours is ${actor.role}. Ask an admin.`);
  return actor;
}

function isCrossOrigin({ headers }: Request): boolean {
  const site = headers.get("sec-fetch-site");
  if (site) return site !== "same-origin";
  // Browsers send Sec-Fetch-Site only to HTTPS and loopback addresses, but Origin with every write.
  const origin = headers.get("origin");
  return origin !== null && origin !== runtime().publicUrl && URL.parse(origin)?.host !== headers.get("host");
}

function parse<Output>(
  schema: v.GenericSchema<unknown, Output> | undefined,
  value: unknown,
): Output | undefined {
  if (!schema) return undefined;
  const result = v.safeParse(schema, value, { abortEarly: true });
  if (!result.success) throw new Refusal(400, describeIssue(result.issues[0]));
  return result.output;
}
