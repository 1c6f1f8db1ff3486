"use client";
import { useServerInsertedHTML } from "next/navigation";
import { createContext, type ReactNode, use, useState } from "react";

declare global {
  interface Window {
    earlyReads?: Map<string, Promise<Response>>;
  }
}

// The addresses come in an attribute, so that nothing of a user's is ever part of a script.
// At a higher priority, the reads would take every connection from the page's scripts.
const START_READS = `
for (const url of JSON.parse(document.currentScript.dataset.urls)) {
  const { pathname, searchParams } = new URL(url, location.href);
  if (searchParams.has("tz")) searchParams.set("tz", Intl.DateTimeFormat().resolvedOptions().timeZone);
  const own = url.includes("?") ? pathname + "?" + searchParams : pathname;
  const read = fetch(own, { priority: "low" });
  read.catch(() => {});
  (window.earlyReads ??= new Map()).set(own, read);
}`;

const NotedUrls = createContext<Set<string> | null>(null);

/**
 * Has the browser ask for a page's data as soon as the HTML arrives, while its scripts still load. The server
 * cannot send the data itself, since days are cut in a time zone that only the browser knows.
 */
export function EarlyReads({ nonce, children }: { nonce: string | undefined; children: ReactNode }) {
  const [noted] = useState(() => new Set<string>());
  useServerInsertedHTML(() => {
    if (noted.size === 0) return null;
    const urls = JSON.stringify([...noted]);
    noted.clear();
    return <script nonce={nonce} data-urls={urls} dangerouslySetInnerHTML={{ __html: START_READS }} />;
  });
  return <NotedUrls value={noted}>{children}</NotedUrls>;
}

/** Notes, while the server renders a component, what it will read once it is in the browser. */
export function useEarlyRead(url: string | undefined): void {
  if (url && typeof window === "undefined") use(NotedUrls)?.add(url);
}

/** An early read answers once. Any later read of its address goes to the server. */
export function takeEarlyRead(url: string): Promise<Response> | undefined {
  const read = window.earlyReads?.get(url);
  window.earlyReads?.delete(url);
  return read;
}
