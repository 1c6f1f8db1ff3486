import { gzipSync } from "node:zlib";
import * as v from "valibot";
import { APPROVAL_STATUSES, type ApprovalRequest, type ApprovalStatus } from "@/core/approval/protocol";
import { TOKEN_KINDS } from "@/core/events/schema";
import { findExcess } from "@/core/json-limits";
import type { MachineReport } from "@/core/machine-report";
import type {
  Acknowledgement,
  Briefing,
  LoginPoll,
  LoginStart,
  PolicyUpload,
  PublishedPolicy,
} from "@/core/protocol";
import { BATCH_LIMITS } from "@/core/protocol";
import { BUILD, readBuildOf, VERSION } from "../build";
import { attempt } from "../errors";
import { explainFailure, type HttpAnswer, sendRequest } from "./http";

const REQUEST_TIMEOUT_MS = 15_000;

/** `status` is absent where no answer came, or where it was not Hookline's. */
export class ServerError extends Error {
  constructor(
    message: string,
    readonly status?: number,
    readonly retryAfterMs = 0,
  ) {
    super(message);
  }
}

/** A batch that no Hookline server takes. The recorder sees this for itself, so no proxy can be the cause. */
export class OverLimitError extends ServerError {
  override readonly status = 413;
}

export function hasStatus(error: unknown, ...statuses: number[]): error is ServerError {
  return error instanceof ServerError && statuses.includes(error.status ?? 0);
}

/** `Retry-After` is a number of seconds, or a date by the clock of whoever answered. */
function readRetryAfter({ headers: { "retry-after": asked = "", date = "" } }: HttpAnswer): number {
  const ms = /^[\d.]+$/.test(asked)
    ? Number(asked) * 1000
    : Date.parse(asked) - (Date.parse(date) || Date.now());
  return ms > 0 ? ms : 0;
}

const acknowledgementSchema = v.object({
  batch: v.string(),
  stored: v.number(),
  duplicate: v.number(),
  rejected: v.number(),
  rejections: v.array(v.object({ index: v.number(), reason: v.string() })),
  unknownPolicies: v.array(v.object({ repo: v.string(), hash: v.pipe(v.string(), v.hexadecimal()) })),
});
const publishedSchema = v.object({
  version: v.number(),
  policy: v.unknown(),
  hashes: v.array(v.string()),
  adopted: v.optional(v.array(v.string())),
});
const loginStartSchema = v.object({
  secret: v.string(),
  code: v.string(),
  url: v.pipe(v.string(), v.regex(/^https?:\/\/\S+$/)),
  pollSeconds: v.number(),
  expiresInSeconds: v.number(),
});
const loginPollSchema = v.variant("status", [
  v.object({ status: v.picklist(["pending", "denied", "expired"]) }),
  v.object({ status: v.literal("approved"), token: v.string() }),
]);
export const briefingSchema = v.object({
  fragileFiles: v.array(v.object({ path: v.string(), edits: v.number(), breaks: v.number() })),
  suggestions: v.array(v.object({ line: v.string(), evidence: v.string() })),
  prices: v.optional(
    v.array(
      v.object({ model: v.string(), fromDay: v.string(), ...v.entriesFromList(TOKEN_KINDS, v.number()) }),
    ),
  ),
});
// A CI agent's token has no person.
const identitySchema = v.object({ email: v.nullish(v.string()) });

/** A Hookline server, as `core/protocol.ts` describes it. Each method throws a `ServerError`. */
export class Api {
  constructor(
    private readonly server: { origin: string; token?: string },
    /** Ends every request of this client, for callers with a deadline of their own. */
    private readonly deadline?: AbortSignal,
  ) {}

  /** Only an answer that repeats the batch's name and accounts for every line is an acknowledgement. */
  async sendEvents(lines: string[], report?: MachineReport): Promise<Acknowledgement> {
    const batch = Math.random().toString(36).slice(2);
    const machine = report ? `"machine":${JSON.stringify(report)},` : "";
    const json = Buffer.from(`{"batch":"${batch}",${machine}"events":[${lines.join(",")}]}`);
    const excess = json.length > BATCH_LIMITS.bytes ? "bytes" : findExcess(json);
    if (excess) throw new OverLimitError(`It has more ${excess} than a batch may have.`);
    const schema = v.pipe(
      acknowledgementSchema,
      v.check((ack) => ack.batch === batch && ack.stored + ack.duplicate + ack.rejected === lines.length),
    );
    return this.read(schema, await this.request("POST", "/api/v1/events", gzipSync(json)));
  }

  async uploadPolicy(upload: PolicyUpload): Promise<PublishedPolicy> {
    return this.read(publishedSchema, await this.request("POST", "/api/v1/policies", JSON.stringify(upload)));
  }

  async getPolicy(repoKey: string): Promise<PublishedPolicy | undefined> {
    try {
      return this.read(
        publishedSchema,
        await this.request("GET", `/api/v1/policies?repo=${encodeURIComponent(repoKey)}`),
      );
    } catch (error) {
      if (hasStatus(error, 404)) return undefined;
      throw error;
    }
  }

  async getBriefing(repoKey: string): Promise<Briefing> {
    return this.read(
      briefingSchema,
      await this.request("GET", `/api/v1/briefing?prices=true&repo=${encodeURIComponent(repoKey)}`),
    );
  }

  async startLogin(machine: string): Promise<LoginStart> {
    return this.read(
      loginStartSchema,
      await this.request("POST", "/api/v1/login", JSON.stringify({ machine })),
    );
  }

  async pollLogin(secret: string): Promise<LoginPoll> {
    return this.read(
      loginPollSchema,
      await this.request("POST", "/api/v1/login/poll", JSON.stringify({ secret })),
    );
  }

  /** Whose token this is, and how far this machine's clock is ahead of the server's. */
  async identify(): Promise<{ email: string | undefined; clockSkewMs: number }> {
    const answer = await this.request("GET", "/api/v1/me");
    const { email } = this.read(identitySchema, answer);
    return {
      email: email ?? undefined,
      clockSkewMs: Date.now() - Date.parse(answer.headers.date ?? "") || 0,
    };
  }

  async revokeToken(): Promise<void> {
    await this.request("DELETE", "/api/v1/me/token");
  }

  async askApproval(request: ApprovalRequest): Promise<ApprovalStatus> {
    return this.readApproval(
      request.id,
      await this.request("POST", "/api/v1/approvals", JSON.stringify(request)),
    );
  }

  async pollApproval(id: string): Promise<ApprovalStatus> {
    return this.readApproval(id, await this.request("POST", `/api/v1/approvals/${id}/poll`));
  }

  async withdrawApproval(id: string): Promise<ApprovalStatus> {
    return this.readApproval(id, await this.request("DELETE", `/api/v1/approvals/${id}`));
  }

  /** Only an answer that names this very request counts. */
  private readApproval(id: string, answer: HttpAnswer): ApprovalStatus {
    return this.read(v.object({ id: v.literal(id), status: v.picklist(APPROVAL_STATUSES) }), answer).status;
  }

  async downloadRecorder(): Promise<string> {
    const { text } = await this.request("GET", "/hookline.mjs");
    if (!readBuildOf(text)) throw this.notHookline();
    return text;
  }

  private async request(method: string, path: string, body?: Uint8Array | string): Promise<HttpAnswer> {
    const { origin, token } = this.server;
    const headers = {
      "user-agent": `hookline/${VERSION} (${BUILD})`,
      ...(token && { authorization: `Bearer ${token}` }),
      ...(body && { "content-type": "application/json" }),
      ...(body instanceof Uint8Array && { "content-encoding": "gzip" }),
    };
    const signal = this.deadline ?? AbortSignal.timeout(REQUEST_TIMEOUT_MS);
    const answer = await sendRequest(new URL(path, origin), { method, headers, body, signal }).catch(
      (error) => {
        const reason = signal.aborted ? "it did not answer in time" : explainFailure(error);
        throw new ServerError(`Could not reach ${origin}: ${reason}.`);
      },
    );
    if (answer.status >= 200 && answer.status < 300) return answer;

    const sentence = attempt(() => v.parse(v.object({ error: v.string() }), JSON.parse(answer.text)).error);
    const { location } = answer.headers;
    const detail = sentence ? `: ${sentence}` : location ? `, a redirect to ${location}.` : ".";
    throw new ServerError(
      `${origin} answered ${answer.status}${detail}`,
      answer.status,
      readRetryAfter(answer),
    );
  }

  private read<Schema extends v.GenericSchema>(schema: Schema, { text }: HttpAnswer): v.InferOutput<Schema> {
    const result = v.safeParse(
      schema,
      attempt((): unknown => JSON.parse(text)),
    );
    if (!result.success) throw this.notHookline();
    return result.output;
  }

  private notHookline(): ServerError {
    return new ServerError(
      `The answer from ${this.server.origin} is not Hookline's. Check the address and any proxy.`,
    );
  }
}
