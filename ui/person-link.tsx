"use client";
import { TextLink } from "./cells";
import { useHere } from "./use-here";

/** A name that filters the page by that person. A hidden one has no id. */
export function PersonLink({ person, personId }: { person: string; personId: number | null }) {
  const here = useHere();
  if (personId === null) return <span className="text-muted">{person}</span>;
  return <TextLink href={here({ person: personId, page: null })}>{person}</TextLink>;
}
