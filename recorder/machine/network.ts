import { resolve } from "node:path";
import * as v from "valibot";
import { readJson, remove, writePrivate } from "./files";
import { privatePath } from "./private-folder";

const NETWORK_FILE = privatePath("network.json");

/** The proxy and CA settings of this process, under their upper-case names. */
export function currentNetworkSettings(): Record<string, string> {
  const { env } = process;
  const settings = {
    HTTPS_PROXY: env.https_proxy || env.HTTPS_PROXY,
    HTTP_PROXY: env.http_proxy || env.HTTP_PROXY,
    NO_PROXY: env.no_proxy || env.NO_PROXY,
    NODE_EXTRA_CA_CERTS: env.NODE_EXTRA_CA_CERTS && resolve(env.NODE_EXTRA_CA_CERTS),
    NODE_USE_SYSTEM_CA: env.NODE_USE_SYSTEM_CA,
  };
  return Object.fromEntries(
    Object.entries(settings).flatMap(([name, value]) => (value ? [[name, value]] : [])),
  );
}

/** The resident process keeps none of the agent's environment, so `login` saves these for it. */
export function saveNetworkSettings(): void {
  writePrivate(NETWORK_FILE, JSON.stringify(currentNetworkSettings()));
}

/** A proxy's address may hold a password. */
export function forgetNetworkSettings(): void {
  remove(NETWORK_FILE);
}

export function savedNetworkSettings(): Record<string, string> | undefined {
  return readJson(NETWORK_FILE, v.record(v.string(), v.string()));
}

export function hasUnsavedNetworkSettings(): boolean {
  return JSON.stringify(savedNetworkSettings() ?? {}) !== JSON.stringify(currentNetworkSettings());
}
