"use client";
import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { setNonce } from "get-nonce";
import { NuqsAdapter } from "nuqs/adapters/next/app";
import { type ReactNode, useState } from "react";
import { ApiError } from "./api";
import { EarlyReads } from "./early-reads";

// A dialog locks scrolling with a style element, which the content security policy admits only with the nonce.
if (typeof document !== "undefined")
  setNonce(document.querySelector<HTMLElement>("script[nonce]")?.nonce ?? "");

const isRefusal = (error: Error) => error instanceof ApiError && error.status >= 400 && error.status < 500;

export function Providers({ nonce, children }: { nonce: string | undefined; children: ReactNode }) {
  const [client] = useState(
    () =>
      new QueryClient({
        defaultOptions: {
          // Offline, as the browser sees it, a server on this machine still answers.
          queries: {
            networkMode: "always",
            retry: (failures, error) => failures < 1 && !isRefusal(error),
          },
          mutations: { networkMode: "always" },
        },
      }),
  );
  return (
    <NuqsAdapter>
      <QueryClientProvider client={client}>
        <EarlyReads nonce={nonce}>{children}</EarlyReads>
      </QueryClientProvider>
    </NuqsAdapter>
  );
}
