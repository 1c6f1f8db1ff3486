import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import * as v from "valibot";
import { eventSchema, type HookEvent } from "@/core/events/schema";
import { hashPolicy, type Policy } from "@/core/policy";

export interface StubRequest {
  method: string;
  path: string;
  authorization?: string;
  body: string;
}

/** Stands in for a Hookline server, as `core/protocol.ts` describes one, on a loopback port of its own. */
export class StubServer {
  readonly token = ["made", "up", "token"].join("-");
  readonly requests: StubRequest[] = [];
  /** Every valid event that was acknowledged, repeats included. */
  readonly received: HookEvent[] = [];
  readonly invalid: unknown[] = [];
  /** Published policies, oldest first. One repository is enough here. */
  readonly versions: Policy[] = [];
  readonly uploads: any[] = [];
  loginStatus: "pending" | "approved" | "denied" | "expired" = "approved";
  isRevoked = false;
  recorder = "";
  /** Answers in the server's place, or leaves the request hanging, when it returns true. */
  intercept?: (request: StubRequest, response: ServerResponse) => boolean;
  /** Gives a reason for each event that is to be rejected. */
  reject?: (event: HookEvent) => string | undefined;

  private port = 0;
  private readonly server = createServer((request, response) =>
    this.serve(request, response).catch(() => {}),
  );

  static async start() {
    const stub = new StubServer();
    await stub.up();
    return stub;
  }

  get url() {
    return `http://127.0.0.1:${this.port}`;
  }

  /** What a real server would have stored: the first event with each id. */
  get events() {
    const seen = new Set<string>();
    return this.received.filter(({ id }) => !seen.has(id) && seen.add(id));
  }

  async up() {
    await once(this.server.listen(this.port, "127.0.0.1"), "listening");
    this.port = (this.server.address() as AddressInfo).port;
  }

  async down() {
    const closed = new Promise((resolve) => this.server.close(resolve));
    this.server.closeAllConnections();
    await closed;
  }

  publish(policy: Policy) {
    this.versions.push({ ...policy, server: this.url, version: this.versions.length + 1 });
  }

  private async serve(incoming: IncomingMessage, response: ServerResponse) {
    const bytes = await buffer(incoming);
    const request = {
      method: incoming.method!,
      path: incoming.url!.split("?")[0]!,
      authorization: incoming.headers.authorization,
      body: (incoming.headers["content-encoding"] === "gzip" ? gunzipSync(bytes) : bytes).toString(),
    };
    this.requests.push(request);
    if (this.intercept?.(request, response)) return;
    if (request.path === "/hookline.mjs") return void response.end(this.recorder);
    const [status, answer] = this.answer(request);
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(answer));
  }

  private answer({ method, path, authorization, body }: StubRequest): [number, unknown] {
    const route = `${method} ${path}`;
    if (route === "POST /api/v1/login") {
      const url = `${this.url}/approve?code=ABCD-1234`;
      return [200, { secret: "secret", code: "ABCD-1234", url, pollSeconds: 0.1, expiresInSeconds: 60 }];
    }
    if (route === "POST /api/v1/login/poll") return [200, { status: this.loginStatus, token: this.token }];
    if (this.isRevoked || authorization !== `Bearer ${this.token}`)
      return [401, { error: "This token is not valid." }];

    switch (route) {
      case "GET /api/v1/me":
        return [200, { email: "ann@example.com", name: "Ann", role: "member" }];
      case "DELETE /api/v1/me/token":
        this.isRevoked = true;
        return [200, {}];
      case "POST /api/v1/events":
        return [200, this.ingest(JSON.parse(body))];
      case "POST /api/v1/policies":
        this.uploads.push(JSON.parse(body));
        if (this.versions.length === 0) this.publish(JSON.parse(body).policy);
        return [200, this.published()];
      case "GET /api/v1/policies":
        return this.versions.length > 0 ? [200, this.published()] : [404, { error: "No policy yet." }];
      default:
        return [404, { error: "There is no such route." }];
    }
  }

  private published() {
    return {
      version: this.versions.length,
      policy: this.versions.at(-1),
      hashes: this.versions.map(hashPolicy),
    };
  }

  private ingest({ batch, events }: { batch: string; events: HookEvent[] }) {
    const before = this.events.length;
    const rejections = events.flatMap((event, index) => {
      const isValid = v.is(eventSchema, event);
      const reason = isValid ? this.reject?.(event) : "It is not an event.";
      if (!isValid) this.invalid.push(event);
      if (!reason) this.received.push(event);
      return reason ? [{ index, reason }] : [];
    });
    const known = [...this.versions, ...this.uploads.map(({ policy }) => policy)].map(hashPolicy);
    const unknown = events.filter(({ policyHash }) => policyHash && !known.includes(policyHash));
    const unknownPolicies = [
      ...new Map(
        unknown.map(({ repo, policyHash }) => [policyHash, { repo: repo.key, hash: policyHash }]),
      ).values(),
    ];
    const stored = this.events.length - before;
    const rejected = rejections.length;
    return {
      batch,
      stored,
      duplicate: events.length - stored - rejected,
      rejected,
      rejections,
      unknownPolicies,
    };
  }
}
