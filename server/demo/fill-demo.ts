import { BATCH_LIMITS } from "@/core/protocol";
import { hashPassword } from "../auth/passwords";
import { newSecret } from "../auth/secrets";
import { issueToken } from "../auth/tokens";
import { db } from "../database";
import { withSampleHealth } from "./sample-health";
import { type SampleRepo, sampleTeam, type TeamSize } from "./sample-team";

/** Adds a made-up team, whose machines send their 90 days to the server at `url` as recorders would. */
export async function fillDemo(url: string, size: TeamSize, signal: AbortSignal): Promise<void> {
  const { repos, people } = sampleTeam(1, size, Date.now());
  // Nobody knows this password, so nobody can sign in as a made-up person.
  const passwordHash = await hashPassword(newSecret());
  for (const [index, { name, email, machine, events }] of people.entries()) {
    const person = await db().person.create({
      data: { name, email, passwordHash, role: index === 0 ? "admin" : "member" },
    });
    if (index === 0) for (const repo of repos) await addHistory(repo, person.id);
    const { token } = await issueToken(db(), { personId: person.id, kind: "machine", name: machine });
    const { events: all, report } = withSampleHealth(index, events());
    for (let start = 0; start < all.length; start += BATCH_LIMITS.events) {
      const response = await fetch(`${url}/api/v1/events`, {
        method: "POST",
        headers: { authorization: `Bearer ${token}` },
        body: JSON.stringify({ machine: report, events: all.slice(start, start + BATCH_LIMITS.events) }),
      });
      const answer: { rejected?: number } = await response.json();
      if (answer.rejected !== 0)
        throw new Error(`The server refused sample events: ${JSON.stringify(answer).slice(0, 500)}`);
    }
    if (signal.aborted) return;
  }
  await db().person.create({
    data: { name: "Sample Wren", email: "wren@example.com", passwordHash, role: "member" },
  });
}

/** Written directly, because the API would date every version today. */
async function addHistory({ repo, versions }: SampleRepo, personId: number): Promise<void> {
  const { id: repoId } = await db().repo.create({ data: repo });
  for (const [index, { policy, hash, at, summary, reason }] of versions.entries()) {
    const createdAt = new Date(at);
    await db().policy.create({
      data: { repoId, hash, body: JSON.parse(JSON.stringify(policy)), personId, createdAt },
    });
    await db().policyVersion.create({
      data: { repoId, version: index + 1, hash, summary, reason, authorId: personId, createdAt },
    });
  }
}
