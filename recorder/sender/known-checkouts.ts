import * as v from "valibot";
import { MAX_REPORTED_CHECKOUTS } from "@/core/machine-report";
import { attempt } from "../errors";
import { readJson, statOf, writePrivate } from "../machine/files";
import { privatePath } from "../machine/private-folder";
import { installPaths } from "../project/install-paths";

const ROOTS_FILE = privatePath("checkouts.json");

const readRoots = () => readJson(ROOTS_FILE, v.array(v.string())) ?? [];
const isInstalled = (root: string) => statOf(installPaths(root).policy) !== undefined;

/** The folders in which a hook or `doctor` has run, so that one whose hook has stopped can still be looked at. */
export function listKnownCheckouts(): string[] {
  return readRoots().filter(isInstalled);
}

export function rememberCheckout(root: string): void {
  if (readRoots().includes(root)) return;
  const roots = [root, ...listKnownCheckouts()].slice(0, MAX_REPORTED_CHECKOUTS);
  attempt(() => writePrivate(ROOTS_FILE, JSON.stringify(roots)));
}
