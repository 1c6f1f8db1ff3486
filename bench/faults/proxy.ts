import { once } from "node:events";
import { createServer, type IncomingMessage, request as send, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import type { HookEvent } from "@/core/events/schema";
import type { Cluster } from "./cluster";
import type { Ledger } from "./ledger";

/** A request that the proxy holds. */
export interface Passage {
  /** The replica that it is bound for, if any is up. */
  upstream: string | undefined;
  /** Resolves with the answer's status, or 0 if none came. The sender hears nothing yet. */
  forward(): Promise<number>;
  /** Gives the sender that answer, or hangs up if there is none. */
  answer(): void;
  hangUp(): void;
}

/** A balancer on loopback, which sees every batch and lets a fault take one over. */
export class FaultyProxy {
  url = "";
  /** How batches were answered, by status. */
  readonly statuses: Record<string, number> = {};
  /** Events that the server said it had already. */
  resent = 0;
  private turn = 0;
  private readonly traps = new Set<{ token: string | undefined; take(passage: Passage): void }>();

  constructor(
    private readonly cluster: Cluster,
    private readonly ledger: Ledger,
  ) {}

  async listen(): Promise<void> {
    const server = createServer((request, response) => {
      // A sender may be killed in the middle of its body.
      buffer(request).then(
        (body) => this.serve(request, body, response),
        () => response.destroy(),
      );
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  }

  /** The next batch of events, from one token or from any. The caller has to end it. */
  nextBatch(token?: string): Promise<Passage> {
    return new Promise((take) => this.traps.add({ token, take }));
  }

  private async serve(request: IncomingMessage, body: Buffer, response: ServerResponse): Promise<void> {
    const isBatch = request.url === "/api/v1/events";
    const events: HookEvent[] = isBatch ? JSON.parse(gunzipSync(body).toString()).events : [];
    this.ledger.noteSent(events);
    const passage = this.open(request, body, response, isBatch);
    const isFor = (token: string | undefined) =>
      !token || request.headers.authorization === `Bearer ${token}`;
    const trap = events.length > 0 && [...this.traps].find(({ token }) => isFor(token));
    if (trap) {
      this.traps.delete(trap);
      return trap.take(passage);
    }
    await passage.forward();
    passage.answer();
  }

  private open(request: IncomingMessage, body: Buffer, response: ServerResponse, isBatch: boolean): Passage {
    const replicas = [...this.cluster.replicas];
    const upstream = replicas[this.turn++ % replicas.length]?.url;
    let answer: { status: number; head: IncomingMessage; body: Buffer } | undefined;
    const ask = async () => {
      const { method, headers, url } = request;
      const outgoing = send(`${upstream}${url}`, { method, headers, agent: false }).on("error", () => {});
      const [head] = (await once(outgoing.end(body), "response")) as [IncomingMessage];
      return { status: head.statusCode ?? 0, head, body: await buffer(head) };
    };
    return {
      upstream,
      forward: async () => {
        answer = upstream ? await ask().catch(() => undefined) : undefined;
        const status = answer?.status ?? 0;
        if (isBatch) this.statuses[status || "none"] = (this.statuses[status || "none"] ?? 0) + 1;
        if (isBatch && status === 200) this.resent += JSON.parse(String(answer?.body)).duplicate;
        return status;
      },
      answer() {
        if (answer) response.writeHead(answer.status, answer.head.headers).end(answer.body);
        else response.destroy();
      },
      hangUp: () => void response.destroy(),
    };
  }
}
