import type { ServerResponse } from "node:http";
import { RETRY_AFTER_SECONDS } from "../http/unavailable";

/** Answers without the app. The rest of the body is read and dropped, or its sender might never see the answer. */
export function refuse(response: ServerResponse, status: number, error: string): void {
  response.req.resume();
  const { url, headers } = response.req;
  const isPage = headers.accept?.includes("text/html") && !url?.startsWith("/api/v1/");
  response.writeHead(status, {
    "content-type": isPage ? "text/plain; charset=utf-8" : "application/json",
    "cache-control": "no-store",
    ...(status === 503 && { "retry-after": String(RETRY_AFTER_SECONDS) }),
    ...(status === 503 && isPage && { refresh: String(RETRY_AFTER_SECONDS) }),
    ...(status === 408 && { connection: "close" }),
  });
  response.end(isPage ? error : JSON.stringify({ error }));
}
