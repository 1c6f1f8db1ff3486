"use client";
import { useRouter } from "next/navigation";
import { useState } from "react";
import { escapePattern } from "@/core/paths";
import type { Stage } from "@/core/policy/stage";
import { useFilters } from "@/features/analytics/client";
import { useRepos } from "@/features/repos/client";
import { sendJson, useChange } from "@/ui/api";
import { Dialog, DialogActions } from "@/ui/dialog";
import { Form, type FormValues, SelectField, TextField } from "@/ui/form";
import { STAGE_EFFECTS, StagePicker } from "./stage-picker";

const MATCHERS = {
  command: {
    label: "A command",
    example: "npm install *",
    hint: "A final * is any further arguments, or none.",
    prefix: "",
  },
  write: {
    label: "Changing a file",
    example: "src/generated/**",
    hint: "A path from the repository’s root. ** is any depth.",
    prefix: "edit-",
  },
  read: {
    label: "Reading a file",
    example: "private/**",
    hint: "A path from the repository’s root. ** is any depth.",
    prefix: "read-",
  },
  tool: { label: "A tool", example: "mcp__github__*", hint: "A tool’s name. * is any text.", prefix: "use-" },
};

type Matcher = keyof typeof MATCHERS;

/** What a row of a view knows of the rule to make from it. */
export interface RuleSeed {
  kind: Matcher;
  subject: string;
  repoId?: number | undefined;
}

function patternFor({ kind, subject }: RuleSeed): string {
  if (!subject) return "";
  if (kind === "command") return `${subject.split(" ").map(escapePattern).join(" ")} *`;
  return escapePattern(subject);
}

function nameFor(kind: Matcher, pattern: string): string {
  const words = pattern.toLowerCase().match(/[a-z0-9]+/g);
  return words ? MATCHERS[kind].prefix + words.slice(-5).join("-").slice(0, 60) : "";
}

export function NewRuleDialog({ seed, onClose }: { seed: RuleSeed; onClose(this: void): void }) {
  const [router, { filters, href }] = [useRouter(), useFilters()];
  const repos = useRepos().data?.rows ?? [];
  const [kind, setKind] = useState(seed.kind);
  const [pattern, setPattern] = useState(() => patternFor(seed));
  const [name, setName] = useState<string>();
  const [stage, setStage] = useState<Stage>("log");
  const id = name ?? nameFor(kind, pattern);

  const create = useChange(async (value: FormValues) => {
    const rule = {
      id,
      stage,
      [kind]: pattern.trim(),
      message: value("message") || undefined,
      instead: value("instead") || undefined,
    };
    await sendJson("POST", `/repos/${value("repo")}/rules`, { rule, reason: value("reason") });
    onClose();
    router.push(href("/policy", { repo: value("repo"), rule: id }));
  });

  return (
    <Dialog
      title="Create a rule"
      description="Start at log, see what it matches, then promote it."
      onClose={onClose}
    >
      <Form onValues={create.mutate}>
        <div className="grid gap-4 sm:grid-cols-[10rem_1fr]">
          <SelectField
            label="Matches"
            value={kind}
            onChange={(event) => setKind(event.target.value as Matcher)}
          >
            {Object.entries(MATCHERS).map(([value, { label }]) => (
              <option key={value} value={value}>
                {label}
              </option>
            ))}
          </SelectField>
          <TextField
            label="Pattern"
            required
            className="font-mono text-xs"
            spellCheck={false}
            hint={MATCHERS[kind].hint}
            placeholder={MATCHERS[kind].example}
            value={pattern}
            onChange={(event) => setPattern(event.target.value)}
          />
          <SelectField
            label="Repository"
            name="repo"
            required
            defaultValue={seed.repoId ?? filters.repo ?? (repos.length === 1 ? repos[0]?.id : "")}
          >
            {repos.length !== 1 && <option value="">Choose…</option>}
            {repos.map((repo) => (
              <option key={repo.id} value={repo.id}>
                {repo.label}
              </option>
            ))}
          </SelectField>
          <TextField
            label="Name"
            required
            pattern="[A-Za-z0-9][\w.\-]*"
            title="Letters, digits, dots, dashes and underscores"
            spellCheck={false}
            value={id}
            onChange={(event) => setName(event.target.value)}
          />
        </div>
        <TextField
          label="Message"
          name="message"
          placeholder="Why it matters, as the person and the model are told (optional)"
        />
        <TextField label="Instead" name="instead" placeholder="What the model should do (optional)" />
        <div className="flex flex-col gap-1.5">
          <span className="font-medium">Stage</span>
          <StagePicker label="Stage" stage={stage} onPick={setStage} />
          <p className="text-xs text-muted">{STAGE_EFFECTS[stage]}</p>
        </div>
        <TextField label="Reason" name="reason" required placeholder="Kept in the policy’s history" />
        <DialogActions label="Create rule" change={create} />
      </Form>
    </Dialog>
  );
}
