import type { HookEvent } from "@/core/events/schema";
import { readSessionEvents } from "@/features/ingest";
import { db } from "@/server/database";
import { listSessionPages } from "./session-pages";

/** Every stored event of a person, a few sessions at a time, in the form that a recorder sends. */
export async function* readPersonEvents(personId: number): AsyncGenerator<HookEvent[]> {
  for await (const ids of listSessionPages(personId))
    yield (await readSessionEvents(db(), ids)).map(
      ({ repoId: _repoId, tokenId: _tokenId, isRetimed: _isRetimed, ...event }) => event,
    );
}
