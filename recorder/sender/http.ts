import { lookup } from "node:dns";
import { once } from "node:events";
import * as http from "node:http";
import { createConnection, isIP } from "node:net";
import type { Duplex } from "node:stream";
import { hasCode, messageOf } from "../errors";
import { authorizeAt, bareHost, findProxy, portOf } from "./proxy";

const MAX_ANSWER_BYTES = 8 * 1024 * 1024;

export interface HttpRequest {
  method: string;
  headers: Record<string, string>;
  body?: Uint8Array | string;
  signal: AbortSignal;
}

export interface HttpAnswer {
  status: number;
  headers: http.IncomingHttpHeaders;
  text: string;
}

/**
 * One request, following no redirect, so that a token reaches only the origin that it was meant for.
 * Node 20's `fetch` knows no proxies, and loading it would take much of the resident process's memory.
 */
export async function sendRequest(url: URL, { body, ...options }: HttpRequest): Promise<HttpAnswer> {
  const client = url.protocol === "https:" ? await import("node:https") : http;
  const request = client.request(url, {
    ...options,
    ...(await routeTo(url, options)),
  });
  const response = await new Promise<http.IncomingMessage>((resolve, reject) => {
    request.on("response", resolve).on("error", reject).end(body);
  });
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of response as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    if (bytes > MAX_ANSWER_BYTES) throw new Error("its answer is too large");
    chunks.push(chunk);
  }
  return {
    status: response.statusCode ?? 0,
    headers: response.headers,
    text: Buffer.concat(chunks).toString(),
  };
}

async function routeTo(
  url: URL,
  { signal, headers }: Omit<HttpRequest, "body">,
): Promise<http.RequestOptions> {
  // A resolver may ask the network about `name.localhost`, and a token goes there unencrypted.
  if (url.hostname.endsWith(".localhost"))
    return { agent: false, lookup: (_name, options, done) => lookup("localhost", options, done) };
  const proxy = findProxy(url);
  if (!proxy) return { agent: false };
  if (url.protocol === "http:") {
    const socket = await connectTo(proxy, signal);
    const forwarded = { ...headers, host: url.host, ...authorizeAt(proxy) };
    return { path: url.href, headers: forwarded, createConnection: () => socket };
  }
  const [{ connect }, socket] = await Promise.all([import("node:tls"), openTunnel(proxy, url, signal)]);
  const host = bareHost(url);
  return {
    defaultPort: 443,
    createConnection: () => connect({ socket, host, servername: isIP(host) ? undefined : host }),
  };
}

async function connectTo(proxy: URL, signal: AbortSignal): Promise<Duplex> {
  const [host, isTls] = [bareHost(proxy), proxy.protocol === "https:"];
  const address = { host, port: portOf(proxy), servername: isIP(host) ? undefined : host };
  const socket = isTls ? (await import("node:tls")).connect(address) : createConnection(address);
  try {
    await once(socket, isTls ? "secureConnect" : "connect", { signal });
    return socket;
  } catch (error) {
    socket.destroy();
    throw new Error(`the proxy at ${proxy.host} failed: ${explainFailure(error)}`);
  }
}

async function openTunnel(proxy: URL, url: URL, signal: AbortSignal): Promise<Duplex> {
  const host = `${url.hostname}:${portOf(url)}`;
  const connection = await connectTo(proxy, signal);
  const headers = { host, ...authorizeAt(proxy) };
  const request = http.request({
    method: "CONNECT",
    path: host,
    headers,
    signal,
    createConnection: () => connection,
  });
  const [{ statusCode }, socket] = (await once(request.end(), "connect")) as [http.IncomingMessage, Duplex];
  if (statusCode === 200) return socket;
  socket.destroy();
  const advice =
    statusCode === 407 ? ". Put your name and password in its address: http://NAME:PASSWORD@host" : "";
  throw new Error(`the proxy at ${proxy.host} answered ${statusCode}${advice}`);
}

export function explainFailure(error: unknown): string {
  if (hasCode(error, "ECONNREFUSED")) return "nothing is listening there";
  const message = messageOf(error);
  return /^(?:self.signed|unable to (?:verify|get)) .*certificate/.test(message)
    ? `${message}. For a company's own CA, set NODE_EXTRA_CA_CERTS to its certificate file, and log in again`
    : message;
}
