import { redirect } from "next/navigation";
import type { Actor } from "./actor";
import { signedInActor } from "./session";

export interface PageProps {
  searchParams: Promise<Record<string, string | string[] | undefined>>;
}

/** Every page calls this itself: a layout's check does not run on each navigation. */
export async function requireSignIn(path: string, { searchParams }: PageProps): Promise<Actor> {
  const actor = await signedInActor();
  if (actor) return actor;
  const entries = Object.entries(await searchParams).map(([name, value]) => [name, String(value)]);
  const next = entries.length > 0 ? `${path}?${new URLSearchParams(entries).toString()}` : path;
  redirect(next === "/" ? "/sign-in" : `/sign-in?next=${encodeURIComponent(next)}`);
}
