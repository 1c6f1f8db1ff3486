import { type JsonSchema, toJsonSchema } from "@valibot/to-json-schema";
import type * as v from "valibot";
import { DEFAULT_CREDENTIALS, type Route } from "./route";

const METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE"] as const;

export type RouteModule = Partial<Record<(typeof METHODS)[number], Partial<Route>>>;

const SECURITY_SCHEMES = {
  api: { type: "http", scheme: "bearer", description: "An API token, which has its owner's role." },
  machine: { type: "http", scheme: "bearer", description: "A machine's or a CI agent's token." },
  session: {
    type: "apiKey",
    in: "cookie",
    name: "hookline.session-token",
    description: "A browser's session. Over HTTPS its name starts with `__Host-`.",
  },
};

const json = (schema: object) => ({ "application/json": { schema } });

const REFUSAL = {
  description: "A refusal, with a sentence that says what to do.",
  content: json({ type: "object", required: ["error"], properties: { error: { type: "string" } } }),
};

/** An OpenAPI description of the routes in `files`, which are keyed by their paths from the project's root. */
export function describeApi(files: Record<string, RouteModule>, serverUrl: string) {
  const paths = Object.entries(files).flatMap(([file, module]) => {
    const path = file.replace(/^\/app|\/route\.ts$/g, "").replace(/\[(\w+)\]/g, "{$1}");
    const operations = METHODS.flatMap((method) => {
      const definition = module[method]?.definition;
      return definition ? [[method.toLowerCase(), describeOperation(method, path, definition)] as const] : [];
    });
    return operations.length > 0 ? [[path, Object.fromEntries(operations)] as const] : [];
  });
  return {
    openapi: "3.1.0",
    info: { title: "Hookline", version: "1" },
    servers: [{ url: serverUrl }],
    paths: Object.fromEntries(paths),
    components: { securitySchemes: SECURITY_SCHEMES, responses: { Refusal: REFUSAL } },
  };
}

function describeOperation(method: string, path: string, definition: Route["definition"]) {
  const { access, credentials = DEFAULT_CREDENTIALS, params, query, body, columns } = definition;
  const words = path.replace(/^\/(?:api\/)?(?:v1\/)?/, "").match(/[a-z\d]+/gi) ?? [];
  return {
    operationId:
      method.toLowerCase() + words.map((word) => word.replace(/./, (first) => first.toUpperCase())).join(""),
    tags: words.slice(0, 1),
    description: access === "anyone" ? "Needs no account." : `Needs at least the ${access} role.`,
    "x-access": access,
    security: access === "anyone" ? [] : credentials.map((kind) => ({ [kind]: [] })),
    parameters: [...describeParameters("path", params), ...describeParameters("query", query)],
    requestBody: body && { required: true, content: json(describeInput(body)) },
    responses: {
      200: columns ? describeList(columns) : { description: "Success." },
      default: { $ref: "#/components/responses/Refusal" },
    },
  };
}

/** What a caller sends, before any transformation. A check that JSON Schema cannot state is left out. */
function describeInput(schema: v.GenericSchema): JsonSchema {
  const { $schema: _dialect, ...described } = toJsonSchema(schema, {
    target: "draft-2020-12",
    typeMode: "input",
    errorMode: "ignore",
  });
  return described;
}

function describeParameters(place: "path" | "query", schema: v.GenericSchema | undefined) {
  const { properties = {}, required = [] } = schema ? describeInput(schema) : {};
  return Object.entries(properties).map(([name, property]) => ({
    name,
    in: place,
    required: required.includes(name),
    schema: property,
  }));
}

function describeList(columns: readonly string[]) {
  const row = { type: "object", properties: Object.fromEntries(columns.map((name) => [name, {}])) };
  return {
    description: "One page of the list, or with `format=csv` all of it.",
    content: {
      ...json({
        type: "object",
        required: ["rows", "total"],
        properties: { rows: { type: "array", items: row }, total: { type: "integer" } },
      }),
      "text/csv": { schema: { type: "string" } },
    },
  };
}
