import { randomBytes, randomUUID } from "node:crypto";
import * as v from "valibot";
import { hasRole } from "@/core/roles";
import { isTimeZone } from "@/core/time-range";
import { audit } from "@/server/audit";
import type { Actor } from "@/server/auth";
import { db, type Transaction } from "@/server/database";
import { Refusal } from "@/server/errors";
import { publicUrl } from "@/server/http";
import { findAddressProblem, showHost } from "./addresses";
import { GAP_SECONDS, noteAttempt } from "./deliver";
import { nextDigestAt } from "./digest-time";
import { postMessage } from "./post-message";
import { privateHosts } from "./private-hosts";
import { seal } from "./seal";
import { type Format, PERSONAL_TOPICS, TEAM_TOPICS, type Topic } from "./topics";

const MAX_WEBHOOKS = { team: 50, personal: 5 };

/** All that can be read back. The address is not part of it. */
export interface WebhookRow {
  id: number;
  owner: keyof typeof MAX_WEBHOOKS;
  name: string;
  format: Format;
  host: string;
  topics: Topic[];
  repo: number | null;
  lastSentAt: string | null;
  lastError: string | null;
  isStopped: boolean;
}

const name = v.pipe(v.string(), v.trim(), v.nonEmpty("Give it a name"), v.maxLength(100));
const topics = v.pipe(
  v.array(v.picklist([...TEAM_TOPICS, ...PERSONAL_TOPICS])),
  v.nonEmpty("Choose at least one"),
  v.transform((chosen) => [...new Set(chosen)]),
);
const repo = v.nullable(v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(2 ** 31 - 1)));
// Every message here is our own, because valibot's would repeat the address.
const BAD_URL = "Expected an address that starts with https://";

export const newWebhookSchema = v.object({
  owner: v.picklist(["team", "personal"]),
  name,
  format: v.picklist(["slack", "discord", "generic"] satisfies Format[]),
  url: v.pipe(
    v.string(BAD_URL),
    v.trim(),
    v.maxLength(2000, "Expected at most 2,000 characters"),
    v.check((text) => /^https?:$/.test(URL.parse(text)?.protocol ?? ""), BAD_URL),
  ),
  topics,
  repo: v.optional(repo, null),
  tz: v.optional(
    v.pipe(v.string(), v.check(isTimeZone, "Expected a time zone such as Europe/Berlin")),
    "UTC",
  ),
});

export const webhookChangeSchema = v.partial(v.object({ name, topics, repo }));

/** Their own, and for an admin the team's too. Nobody sees another person's. */
const managedBy = ({ id, role }: Actor) => ({
  OR: [{ personId: id }, ...(role === "admin" ? [{ personId: null }] : [])],
});

export async function listWebhooks(actor: Actor): Promise<{ rows: WebhookRow[] }> {
  const webhooks = await db().webhook.findMany({ where: managedBy(actor), orderBy: { id: "asc" } });
  return {
    rows: webhooks.map((webhook) => ({
      id: webhook.id,
      owner: webhook.personId === null ? "team" : "personal",
      name: webhook.name,
      format: webhook.format as Format,
      host: webhook.host,
      topics: webhook.topics as Topic[],
      repo: webhook.repoId,
      lastSentAt: webhook.lastSentAt?.toISOString() ?? null,
      lastError: webhook.lastError,
      isStopped: webhook.isStopped,
    })),
  };
}

/** A generic webhook's signing key is returned here, and cannot be read again. */
export async function addWebhook(
  actor: Actor,
  { owner, name, format, url: address, topics, repo, tz }: v.InferOutput<typeof newWebhookSchema>,
): Promise<{ id: number; signingKey?: string }> {
  if (owner === "team" && !hasRole(actor.role, "admin"))
    throw new Refusal(403, "Only an admin can add a webhook for the team.");
  const url = new URL(address);
  const problem = findAddressProblem(url, (await privateHosts.read()).hosts);
  if (problem) throw new Refusal(400, problem);
  const personId = owner === "team" ? null : actor.id;
  const signingKey = `whsec_${randomBytes(32).toString("base64")}`;
  const data = {
    personId,
    repoId: repo,
    name,
    format,
    topics,
    host: showHost(url),
    sealed: await seal({ url: url.href, signingKey }),
    origin: await publicUrl(),
    timeZone: tz,
    digestAt: topics.includes("digest") ? nextDigestAt(Date.now(), tz) : null,
  };
  return db().$transaction(async (transaction) => {
    await checkChoices(transaction, data);
    if ((await transaction.webhook.count({ where: { personId } })) >= MAX_WEBHOOKS[owner])
      throw new Refusal(409, `There can be ${MAX_WEBHOOKS[owner]} ${owner} webhooks. Remove one first.`);
    const webhook = await transaction.webhook.create({ data });
    await auditWebhook(transaction, actor, "added", webhook);
    return { id: webhook.id, signingKey: format === "generic" ? signingKey : undefined };
  });
}

export function changeWebhook(
  actor: Actor,
  id: number,
  change: v.InferOutput<typeof webhookChangeSchema>,
): Promise<void> {
  return db().$transaction(async (transaction) => {
    const before = await getWebhook(transaction, actor, id);
    const { name = before.name, topics = before.topics, repo: repoId = before.repoId } = change;
    await checkChoices(transaction, { personId: before.personId, topics, repoId });
    const digestAt = topics.includes("digest")
      ? (before.digestAt ?? nextDigestAt(Date.now(), before.timeZone))
      : null;
    const after = await transaction.webhook.update({
      where: { id },
      data: { name, topics, repoId, digestAt },
    });
    await transaction.notice.deleteMany({ where: { webhookId: id, topic: { notIn: topics } } });
    await auditWebhook(transaction, actor, "changed", after);
  });
}

export function removeWebhook(actor: Actor, id: number): Promise<void> {
  return db().$transaction(async (transaction) => {
    const webhook = await getWebhook(transaction, actor, id);
    await transaction.webhook.deleteMany({ where: { id } });
    await auditWebhook(transaction, actor, "removed", webhook);
  });
}

/** Sends at once. A test that arrives starts a stopped webhook again, and ends a wait between retries. */
export async function testWebhook(actor: Actor, id: number): Promise<{ isSent: boolean; error?: string }> {
  const webhook = await getWebhook(db(), actor, id);
  const allowed = await db().$executeRaw`
    UPDATE webhooks SET quiet_until = quiet_until || jsonb_build_object('test', now() + make_interval(secs => ${GAP_SECONDS}))
    WHERE id = ${id} AND coalesce((quiet_until ->> 'test')::timestamptz <= now(), true)`;
  if (allowed === 0) throw new Refusal(429, "A webhook takes one test a second. Try again.");
  const path = "/settings/notifications";
  const attempt = await postMessage(webhook, {
    id: randomUUID(),
    type: "test",
    title: "A test from Hookline",
    origin: await publicUrl(),
    path,
    count: 1,
    items: [{ lines: [`The webhook "${webhook.name}" works.`], path, data: { at: new Date() } }],
  });
  await noteAttempt(db(), webhook, attempt);
  return { isSent: attempt.next === "done", error: attempt.error };
}

async function getWebhook(client: Transaction, actor: Actor, id: number) {
  const webhook = await client.webhook.findFirst({ where: { id, ...managedBy(actor) } });
  if (!webhook) throw new Refusal(404, "You have no such webhook.");
  return webhook;
}

async function checkChoices(
  client: Transaction,
  { personId, topics, repoId }: { personId: number | null; topics: string[]; repoId: number | null },
): Promise<void> {
  const offered: readonly string[] = personId === null ? TEAM_TOPICS : PERSONAL_TOPICS;
  if (topics.some((topic) => !offered.includes(topic)))
    throw new Refusal(400, `topics: This webhook takes ${offered.join(", ")}.`);
  if (repoId !== null && (await client.repo.count({ where: { id: repoId } })) === 0)
    throw new Refusal(400, "repo: There is no such repository.");
}

function auditWebhook(
  transaction: Transaction,
  actor: Actor,
  verb: string,
  { personId, name, host, topics }: { personId: number | null; name: string; host: string; topics: string[] },
): Promise<void> {
  const detail = personId === null ? { name, host, topics } : { owner: "personal", host };
  return audit(transaction, actor, `settings.webhook-${verb}`, detail);
}
