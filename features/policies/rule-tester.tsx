"use client";
import { useState } from "react";
import { readCall } from "@/core/calls";
import { compilePolicy, judge, POLICY_FORMAT, type PolicyRule } from "@/core/policy";
import { Badge } from "@/ui/badge";
import { TextField } from "@/ui/form";

const PLACE = { root: "/home/you/repo", cwd: "/home/you/repo", home: "/home/you" };

/** Tries a line on the hook's own engine, here in the browser. Nothing is run or sent. */
export function RuleTester({ rule }: { rule: PolicyRule | undefined }) {
  const [line, setLine] = useState("");
  const engine = rule && compilePolicy({ format: POLICY_FORMAT, rules: [{ ...rule, stage: "log" }] });
  const call = /^[A-Z]\w+$|^mcp__\S+$/.test(line.trim())
    ? readCall(line.trim(), {}, PLACE)
    : readCall("Bash", { command: line }, PLACE);
  const [match] = engine ? judge(engine, call).matches : [];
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
      <output className="flex min-h-5 items-center gap-2">
        {line.trim() && rule && (
          <>
            <Badge tone={match ? rule.stage : "neutral"}>{match ? "Matches" : "No match"}</Badge>
            {match && <code className="truncate">{match.part}</code>}
            {call.judged !== "whole" && (
              <span className="text-xs text-muted">Only part of it could be read.</span>
            )}
          </>
        )}
      </output>
    </div>
  );
}
