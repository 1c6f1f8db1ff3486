import * as v from "valibot";
import { readJson, writePrivate } from "../machine/files";
import { privatePath } from "../machine/private-folder";

const ROOTS_FILE = privatePath("user-scope.json");

/** The repositories installed with `--scope user`, which the person's own entry serves with or without a login. */
export function listUserScopeRoots(): string[] {
  return readJson(ROOTS_FILE, v.array(v.string())) ?? [];
}

export function hasUserScope(root: string): boolean {
  return listUserScopeRoots().includes(root);
}

export function setUserScope(root: string, isOn: boolean): void {
  if (hasUserScope(root) === isOn) return;
  const others = listUserScopeRoots().filter((other) => other !== root);
  writePrivate(ROOTS_FILE, JSON.stringify(isOn ? [...others, root] : others));
}
