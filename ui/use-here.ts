"use client";
import { usePathname, useSearchParams } from "next/navigation";
import { type Params, withParams } from "./api";

/** Makes links to this page, with some of its parameters changed. */
export function useHere(): (changes: Params) => string {
  const [path, params] = [usePathname(), useSearchParams()];
  return (changes) => withParams(path, { ...Object.fromEntries(params), ...changes });
}
