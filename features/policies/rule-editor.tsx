"use client";
import { useRouter } from "next/navigation";
import { useState } from "react";
import type { PolicyRule, RuleMatchers } from "@/core/policy";
import { readRule } from "@/core/policy/read-policy";
import { listPatterns, MATCHERS } from "@/core/policy/schema";
import { findBuiltin } from "@/core/rules";
import { useFilters } from "@/features/analytics/client";
import { BacktestPanel } from "@/features/backtest/client";
import { useChange } from "@/ui/api";
import { Dialog, DialogActions } from "@/ui/dialog";
import { Form, type FormValues, TextField } from "@/ui/form";
import { isFilledIn, joinMatchers, PatternRows, splitMatchers } from "./pattern-rows";
import { RepoChoice, useRepoChoice } from "./repo-choice";
import { joinRewrite, RewriteRows } from "./rewrite-rows";
import { nameFor } from "./rule-seed";
import { RuleTester } from "./rule-tester";
import { describeStage, STAGE_EFFECTS, StagePicker } from "./stage-picker";
import { useSubmit } from "./use-submit";

export interface RuleEditorProps {
  /** With no id, it is named after its first pattern. */
  draft: PolicyRule;
  /** The rule as it stands, if there is one. Only what differs from it is changed, in each repository. */
  from?: PolicyRule | undefined;
  repoId: number | undefined;

  reason?: string;
  onClose(this: void): void;
}

function suggestName([first]: RuleMatchers[]): string {
  const kind = MATCHERS.find((name) => first?.[name]);
  return kind ? nameFor(kind, listPatterns(first?.[kind]).join(" ")) : "";
}

export default function RuleEditor({ draft, from: current, repoId, reason, onClose }: RuleEditorProps) {
  const [router, { href }, { verb, effect, submit }] = [useRouter(), useFilters(), useSubmit()];
  const choice = useRepoChoice(repoId);
  const { repos, repoIds } = choice;
  const [from] = useState(current);
  const kind = from ? "replace" : "add";
  const [patterns, setPatterns] = useState(() => splitMatchers(draft));
  const [exceptions, setExceptions] = useState(draft.except ?? []);
  const [replacements, setReplacements] = useState(() => Object.entries(draft.rewrite ?? {}));
  const [name, setName] = useState(draft.id || undefined);
  const [stage, setStage] = useState(draft.stage);

  const id = name ?? suggestName(patterns);
  const except = exceptions.filter(isFilledIn);
  const rewrite = joinRewrite(replacements);
  const rule = { id, stage, rewrite, ...joinMatchers(patterns), ...(except.length > 0 && { except }) };
  const reading = readRule({ ...rule, id: id || "draft" });
  const validRule = typeof reading === "string" ? undefined : reading;
  const builtin = findBuiltin(id)?.meta;

  const save = useChange(async (value: FormValues) => {
    if (!builtin && !patterns.some(isFilledIn)) throw new Error("Give the rule a pattern to match.");
    const words = { message: value("message") || undefined, instead: value("instead") || undefined };
    const targets = repoIds.map((each) => ({ id: each }));
    const { rows } = await submit(targets, { kind, from, rule: { ...rule, ...words } }, value("reason"));
    onClose();
    router.push(
      href(rows.some((row) => "version" in row) ? `/policy/${id}` : "/policy", { repo: repoIds[0] }),
    );
  });

  return (
    <Dialog
      shape="editor"
      title={kind === "add" ? "Create a rule" : `Edit ${id}`}
      description={
        kind === "add"
          ? "See what it would have matched, and start it at log."
          : "Changing what it matches restarts its evidence."
      }
      onClose={onClose}
    >
      <Form onValues={save.mutate}>
        <div className="grid gap-x-8 gap-y-5 md:grid-cols-2">
          <div className="flex min-w-0 flex-col gap-4">
            {builtin && (
              <p className="rounded-md bg-raised px-3 py-2">
                Built in: {builtin.title}. {builtin.why}
              </p>
            )}
            {(!builtin || patterns.length > 0) && (
              <PatternRows legend="Matches" noun="pattern" rows={patterns} onChange={setPatterns} />
            )}
            <PatternRows legend="Except" noun="exception" rows={exceptions} onChange={setExceptions} />
            <RewriteRows rows={replacements} onChange={setReplacements} />
            {kind === "add" && (
              <TextField
                label="Name"
                required
                pattern="[A-Za-z0-9][\w.\-]*"
                title="Letters, digits, dots, dashes and underscores"
                spellCheck={false}
                value={id}
                onChange={({ target }) => setName(target.value)}
              />
            )}
            <TextField
              label="Message"
              name="message"
              defaultValue={draft.message}
              placeholder={builtin?.why ?? "Why it matters, as the person and the model are told"}
            />
            <TextField
              label="Instead"
              name="instead"
              defaultValue={draft.instead}
              placeholder={builtin?.instead ?? "What the model should do"}
            />
            <div className="flex flex-col gap-1.5">
              <span className="font-medium">Stage</span>
              <StagePicker label="Stage" effects={STAGE_EFFECTS} stage={stage} onPick={setStage} />
              <p className="text-xs text-muted">{describeStage(stage, rule)}</p>
            </div>
            <RepoChoice {...choice} />
          </div>
          <div className="flex min-w-0 flex-col gap-3 rounded-lg border bg-page p-4">
            <RuleTester rule={validRule} />
            <BacktestPanel repo={repos.find((repo) => repo.id === repoIds[0])} rule={validRule} />
          </div>
        </div>
        <TextField
          label="Reason"
          name="reason"
          required
          maxLength={1000}
          defaultValue={reason}
          hint={effect}
        />
        <DialogActions label={verb} change={save} />
      </Form>
    </Dialog>
  );
}
