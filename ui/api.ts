"use client";
import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { takeEarlyRead, useEarlyRead } from "./early-reads";

export type Params = Record<string, string | number | null | undefined>;

export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export function withParams(path: string, params: Params = {}): string {
  const entries = Object.entries(params).flatMap(([name, value]) =>
    value == null || value === "" ? [] : [[name, String(value)]],
  );
  return entries.length > 0 ? `${path}?${new URLSearchParams(entries).toString()}` : path;
}

export const apiUrl = (path: string) => `/api/v1${path}`;

let isLeaving = false;

/** Ends the session. A read that is refused meanwhile must not reload the page, which would cancel the way out. */
export async function leave(): Promise<void> {
  const { signOut } = await import("next-auth/react");
  isLeaving = true;
  await signOut({ redirect: false }).catch((error: unknown) => {
    isLeaving = false;
    throw error;
  });
  location.assign("/sign-in");
}

export async function callApi(path: string, init?: RequestInit): Promise<Response> {
  const early = init?.method ? undefined : takeEarlyRead(apiUrl(path));
  const response = await (early ?? fetch(apiUrl(path), init)).catch(() => {
    throw new ApiError(0, "The server cannot be reached.");
  });
  if (response.ok) return response;
  // The page itself knows how to send someone to sign in and bring them back.
  if (response.status === 401 && !isLeaving) location.reload();
  const body: { error?: string } = await response.json().catch(() => ({}));
  throw new ApiError(response.status, body.error ?? `The server answered ${response.status}.`);
}

export async function sendJson<Result>(
  method: "POST" | "PATCH" | "DELETE",
  path: string,
  body?: object,
): Promise<Result> {
  const response = await callApi(path, {
    method,
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
  });
  return response.json();
}

interface ReadOptions {
  /** Whether it is read again when events arrive. */
  isLive?: boolean;
  enabled?: boolean;
}

/** Reads the public API, and keeps what is on screen while new filters load. */
export function useApi<Data>(
  path: string,
  params?: Params,
  { isLive = true, enabled = true }: ReadOptions = {},
) {
  const url = withParams(path, params);
  useEarlyRead(enabled ? apiUrl(url) : undefined);
  return useQuery({
    queryKey: [url],
    queryFn: async ({ signal }): Promise<Data> => (await callApi(url, { signal })).json(),
    placeholderData: (previous, query) =>
      String(query?.queryKey[0]).split("?")[0] === path ? previous : undefined,
    meta: { isLive },
    enabled,
    // For what changes with no event, such as a teammate's new version.
    refetchInterval: isLive && 30_000,
  });
}

/** A write, after which everything on screen is read again. */
export function useChange<Result, Input = void>(change: (input: Input) => Promise<Result>) {
  const client = useQueryClient();
  return useMutation({ mutationFn: change, onSuccess: () => client.invalidateQueries() });
}
