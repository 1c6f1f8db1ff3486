import { type IncomingHttpHeaders, type IncomingMessage, request as requestHttp } from "node:http";
import { request as requestHttps } from "node:https";
import { Webhook as Signer } from "standardwebhooks";
import { errorCode } from "@/server/errors";
import { describeUnlisted, findAddressProblem, showHost } from "./addresses";
import { chooseAgent } from "./choose-agent";
import { BODIES, type Message } from "./message";
import { privateHosts } from "./private-hosts";
import { type Answer, type Attempt, readAnswer } from "./read-answer";
import { unseal } from "./seal";
import type { Format } from "./topics";

const TIMEOUT_MS = 10_000;
const MAX_ANSWER_LENGTH = 16 * 1024;

/** One attempt. What it reports never holds the address, which an error's own message might. */
export async function postMessage(
  webhook: { format: string; sealed: string },
  message: Message,
): Promise<Attempt> {
  const secrets = await unseal(webhook.sealed);
  if (!secrets) {
    const error = "It was saved under another HOOKLINE_SECRET. Remove it and add it again.";
    return { next: "stop", error };
  }
  const url = new URL(secrets.url);
  const { hosts } = await privateHosts.read();
  const problem = findAddressProblem(url, hosts);
  if (problem) return { next: "drop", error: problem };

  const format = webhook.format as Format;
  const body = JSON.stringify(BODIES[format](message));
  // Without this, Discord answers 204 even for a message that it does not save.
  if (format === "discord") url.searchParams.set("wait", "true");
  const headers = format === "generic" ? sign(secrets.signingKey, message.id, body) : {};
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  try {
    return readAnswer(format, await post(url, hosts.includes(url.host), { headers, body, signal }));
  } catch (error) {
    if (error instanceof Error && error.message.includes("is not allowed"))
      return { next: "drop", error: describeUnlisted(url) };
    const cause = signal.aborted ? `no answer in ${TIMEOUT_MS / 1000} s` : (errorCode(error) ?? "no answer");
    return { next: "retry", error: `Could not reach ${showHost(url)} (${cause}).` };
  }
}

function sign(key: string, id: string, body: string): IncomingHttpHeaders {
  const now = new Date();
  return {
    "webhook-id": id,
    "webhook-timestamp": String(Math.floor(now.getTime() / 1000)),
    "webhook-signature": new Signer(key).sign(id, now, body),
  };
}

/** Node's client follows no redirect. */
async function post(
  url: URL,
  isListed: boolean,
  { headers, body, signal }: { headers: IncomingHttpHeaders; body: string; signal: AbortSignal },
): Promise<Answer> {
  const request = (url.protocol === "https:" ? requestHttps : requestHttp)(url, {
    method: "POST",
    headers: { "content-type": "application/json", "user-agent": "Hookline", ...headers },
    agent: chooseAgent(url, isListed, signal),
    signal,
  });
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    request.on("response", resolve).on("error", reject).end(body);
  });
  let text = "";
  for await (const chunk of response.setEncoding("utf8")) {
    text += chunk;
    if (text.length > MAX_ANSWER_LENGTH) break;
  }
  return { status: response.statusCode ?? 0, headers: response.headers, text };
}
