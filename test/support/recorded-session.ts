/** Made-up sessions, played through the recorder's own logic. Every command in them is only ever text. */
import { compilePolicy, hashPolicy, type Policy } from "@/core/policy";
import { seededRandom } from "@/server/demo/random";
import { ROOT, ScriptedSession } from "@/server/demo/scripted-session";
import { newRepo } from "./events";
import type { Server } from "./server";

export const PLACE = { root: ROOT, cwd: ROOT, home: "/home/sample" };

let sessionCount = 0;

/** A new repository with this published policy. Its sessions are recorded under no rules. */
export async function connectRepo(server: Server, published: Partial<Policy> = {}) {
  const repo = newRepo();
  await server.post("/policies", { repo, policy: { format: 1, rules: [], ...published } });
  const { id } = (await server.get("/repos")).rows.find(({ key }: any) => key === repo.key);
  const policy: Policy = { format: 1, rules: [] };
  const rules = { policy, engine: compilePolicy(policy), hash: hashPolicy(policy) };

  async function play(
    script: (session: Script) => void,
    // Sessions that overlap would count as parallel work in one checkout.
    {
      at = Date.now() - 2 * 86_400_000 - (sessionCount % 500) * 600_000,
      folder = "",
      token = undefined as string | undefined,
    } = {},
  ) {
    const session = new ScriptedSession(
      seededRandom(++sessionCount),
      { repo, branch: "main", folder, model: "made-up", rules },
      at,
    );
    script(scriptOf(session));
    for (let start = 0; start < session.events.length; start += 500) {
      const { rejected } = await server.post(
        "/events",
        { events: session.events.slice(start, start + 500) },
        token,
      );
      if (rejected !== 0) throw new Error(`${rejected} events were rejected`);
    }
    return session.events;
  }
  return { id: id as number, repo, play };
}

export type Script = ReturnType<typeof scriptOf>;

function scriptOf(session: ScriptedSession) {
  type How = { error?: string; answer?: "approve" | "refuse" };
  const call = (tool: string, input: object, how: How = {}) =>
    void session.call(tool, input, { ms: 50, ...how });
  return {
    call,
    hook: session.hook.bind(session),
    bash: (command: string, how?: How) => call("Bash", { command }, how),
    edit: (path: string, how?: How) => call("Edit", { file_path: `${ROOT}/${path}` }, how),
  };
}
