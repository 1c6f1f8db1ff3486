import { resolve } from "node:path";

/** What `scripts/build-recorder.mjs` builds into the bundle. */
declare const BUILT_VERSION: string;
declare const BUILT_HASH: string;
declare const BUILT_LAUNCHER: string;
declare const BUILT_POLICY_SCHEMA: string;

export const VERSION = BUILT_VERSION;
/** Names this bundle. A resident process answers only for launchers whose bundle has the same hash. */
export const BUILD = BUILT_HASH;
export const LAUNCHER = BUILT_LAUNCHER;
export const POLICY_SCHEMA = BUILT_POLICY_SCHEMA;
/** The launcher passes the path as it was called, which may be relative. */
export const BUNDLE_PATH = resolve(__filename);

/** The version and hash that a bundle's text states. Undefined for any other text. */
export function readBuildOf(bundle: string | undefined): { version: string; build: string } | undefined {
  const [, version, build] =
    /^#!.*\r?\n\/\/ hookline ([\w.+-]{1,40}) ([\w-]{1,40})\s/.exec(bundle ?? "") ?? [];
  return version && build ? { version, build } : undefined;
}
