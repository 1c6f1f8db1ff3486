/**
 * Made-up sessions, played once through the recorder's own logic and kept as JSON with gaps in it. Every command
 * here is only ever text.
 */
import { playSession } from "@/server/demo/play-session";
import { seededRandom } from "@/server/demo/random";
import type { SampleVersion } from "@/server/demo/sample-team";
import { type Stack, STACKS, WORDS } from "@/server/demo/stacks";

/** As agents write them: long, chained, and mostly never the same twice. `zzs` is one of a repository's scripts. */
const LOOKS = [
  "grep -rn '$1' $3 --include='*.*' | head -$4",
  "git status",
  "sed -n '$4,+60p' $2",
  "rg -n 'function $1|class $1' $3 -A 12 2>/dev/null | head -80",
  "git diff HEAD~$4 -- $2",
  "ls -la $3 && find $3 -type f -name '*$1*' -not -path '*/node_modules/*'",
  "git log --oneline -n $4 -S $1 -- $2",
  "./scripts/zzs.sh --only $1 --limit $4 2>&1 | tail -20",
  "cat $2 | head -$4; echo ---; grep -c $1 $2",
  "curl -s 'http://localhost:3000/api/$1?page=$4' | jq '.items[] | {id, status}'",
  "make zzs TARGET=$1",
  "gh pr list --search '$1 in:title' --state all --limit $4 --json number,title,author",
  "docker compose logs --tail $4 api | grep -i $1",
  "python3 -c \"import json; print(json.load(open('$3/$1.json'))['items'][$4])\"",
  "wc -l $2",
];

/** A task works on this many files. */
export const TASK_FILES = 12;

const GAPS = new RegExp(
  String.raw`(zzd\d+/zzf\d+|zzd\d+|zzs|zzr|zzb|zzp|zzh|(?<!--|"(?:kind|on|detail)":"|[a-z_])(?:${WORDS.join("|")})(?![a-z_]))`,
);

export interface EventTemplate {
  /** From the session's start. */
  afterMs: number;
  /** Events of one call share this, and so share the words that fill their gaps. */
  call: number;
  /** JSON from after the event's time. Every second piece is a gap. */
  pieces: string[];
}

export interface SessionTemplate {
  events: EventTemplate[];
  lengthMs: number;
}

const MODELS = ["claude-opus-5-6", "claude-sonnet-5-6", "claude-haiku-4-5"];

export const extensionOf = (stack: Stack) => stack.files[0]?.replace(/.*\./, ".") ?? "";

/** Sessions in one kind of repository, under one policy. */
export function makeTemplates(
  stackIndex: number,
  rules: SampleVersion,
  daysAgo: number,
  count: number,
): SessionTemplate[] {
  const random = seededRandom(stackIndex * 1000 + daysAgo);
  const base = STACKS[stackIndex] as Stack;
  const files = Array.from(
    { length: TASK_FILES },
    (_, index) => `zzd${index}/zzf${index}${extensionOf(base)}`,
  );
  const selective = base.checks
    .slice(0, 1)
    .map((check) => ({ ...check, command: `${check.command} -k cart 2>&1 | tail -40` }));
  const stack = { ...base, files, looks: LOOKS, checks: [...base.checks, ...selective] };
  return Array.from({ length: count }, () => {
    const setting = { repo: { key: "git.example.com/sample/zzr", name: "zzr" }, branch: "zzb", folder: "" };
    const played = playSession(
      random,
      { ...setting, stack, rules, daysAgo, model: random.favour(MODELS) },
      0,
    );
    const calls = new Map<string | undefined, number>();
    const events = played.map(({ id: _id, at, session: _session, turn, call, ...event }) => {
      if (!calls.has(call?.id)) calls.set(call?.id, calls.size);
      const id = call?.id && `toolu_01zzh${call.id.slice(-14)}`;
      const fields = {
        ...event,
        folder: "zzp",
        turn: turn?.replace(/.{8}(.{4})(.{4})(.{4})/, "zzh-$1-$2-$3-"),
        call: call && { ...call, id },
      };
      const json = JSON.stringify(fields).slice(1);
      return { afterMs: at, call: calls.get(call?.id) ?? 0, pieces: json.split(GAPS) };
    });
    return { events, lengthMs: played.at(-1)?.at ?? 0 };
  });
}
