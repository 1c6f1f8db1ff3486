import { once } from "node:events";
import * as http from "node:http";
import type { Duplex } from "node:stream";
import { isLoopback } from "../machine/logins";
import { currentNetworkSettings } from "../machine/network";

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
  const request = (await clientFor(url)).request(url, {
    ...options,
    ...(await routeTo(url, options.signal)),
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

async function clientFor(url: URL): Promise<Pick<typeof http, "request">> {
  return url.protocol === "https:" ? import("node:https") : http;
}

async function routeTo(url: URL, signal: AbortSignal): Promise<http.RequestOptions> {
  const proxy = findProxy(url);
  if (!proxy) return { agent: false };
  const [{ connect }, socket] = await Promise.all([import("node:tls"), openTunnel(proxy, url, signal)]);
  const servername = /[a-z]/.test(url.hostname) ? url.hostname : undefined;
  return { defaultPort: 443, createConnection: () => connect({ socket, host: url.hostname, servername }) };
}

function findProxy(url: URL): URL | undefined {
  const { HTTPS_PROXY: proxy, NO_PROXY: exceptions = "" } = currentNetworkSettings();
  if (!proxy || url.protocol !== "https:" || isLoopback(url.origin)) return undefined;
  const isExcepted = exceptions
    .toLowerCase()
    .split(/[\s,]+/)
    .map((entry) => entry.replace(/^\*?\./, ""))
    .some(
      (entry) => entry === "*" || [url.host, url.hostname].some((name) => `.${name}`.endsWith(`.${entry}`)),
    );
  return isExcepted ? undefined : new URL(proxy.includes("://") ? proxy : `http://${proxy}`);
}

async function openTunnel(proxy: URL, url: URL, signal: AbortSignal): Promise<Duplex> {
  const host = `${url.hostname}:${url.port || 443}`;
  const credentials = Buffer.from(decodeURIComponent(`${proxy.username}:${proxy.password}`)).toString(
    "base64",
  );
  const headers = { host, ...(proxy.username && { "proxy-authorization": `Basic ${credentials}` }) };
  const client = await clientFor(proxy);
  const request = client.request(proxy.origin, { method: "CONNECT", path: host, headers, signal }).end();
  const [{ statusCode }, socket] = (await once(request, "connect")) as [http.IncomingMessage, Duplex];
  if (statusCode === 200) return socket;
  socket.destroy();
  throw new Error(`the proxy at ${proxy.host} answered ${statusCode}`);
}
