"use client";
import { useState } from "react";
import { readCall } from "@/core/calls";
import { compilePolicy, judge, POLICY_FORMAT, type PolicyRule, rewriteCall } from "@/core/policy";
import { Badge } from "@/ui/badge";
import { TextField } from "@/ui/form";

const PLACE = { root: "/home/you/repo", cwd: "/home/you/repo", home: "/home/you" };

/** Tries a line on the hook's own engine, here in the browser. Nothing is run or sent. */
export function RuleTester({ rule }: { rule: PolicyRule | undefined }) {
  const [line, setLine] = useState("");
  const engine = rule && compilePolicy({ format: POLICY_FORMAT, rules: [{ ...rule, stage: "warn" }] });
  const call = /^[A-Z]\w+$|^mcp__\S+$/.test(line.trim())
    ? readCall(line.trim(), {}, PLACE)
    : readCall("Bash", { command: line }, PLACE);
  const verdict = engine && rewriteCall(engine, call, line, judge(engine, call));
  const match = verdict?.matches[0];
  return (
    <div className="flex flex-col gap-1.5">
      <TextField
        label="Try a command"
        className="font-mono text-xs"
        spellCheck={false}
        placeholder="A line, or a tool’s name. It is never run."
        value={line}
        onChange={({ target }) => setLine(target.value)}
        onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
      />
      <output className="flex min-h-5 flex-wrap items-center gap-x-2 gap-y-1.5">
        {line.trim() && rule && (
          <>
            <Badge tone={match ? rule.stage : "neutral"}>{match ? "Matches" : "No match"}</Badge>
            {match && <code className="min-w-0 flex-1 truncate">{match.part}</code>}
            {call.judged !== "whole" && (
              <span className="text-xs text-muted">Only part of it could be read.</span>
            )}
            {verdict?.rewritten && (
              <span className="flex w-full items-baseline gap-2">
                <Badge>
                  {rule.stage === "log" || rule.stage === "off" ? "From warn, becomes" : "Becomes"}
                </Badge>
                <code className="wrap-anywhere">{verdict.rewritten.command}</code>
              </span>
            )}
            {match?.whyNotRewritten && (
              <span className="w-full text-xs text-muted">It is not corrected: {match.whyNotRewritten}.</span>
            )}
          </>
        )}
      </output>
    </div>
  );
}
