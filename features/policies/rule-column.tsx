"use client";
import { Plus } from "lucide-react";
import Link from "next/link";
import { useState } from "react";
import { useFilters } from "@/features/analytics/client";
import { Button, buttonClass } from "@/ui/button";
import type { Column } from "@/ui/table";
import { useViewer } from "@/ui/viewer";
import { NewRuleDialog, type RuleSeed } from "./new-rule-dialog";

type RowSeed = RuleSeed | { kind: "rule"; subject: string };

/** For an admin, a column that makes a rule from each row, or opens the rule that the row stands for. */
export function useRuleColumn<Row>(seedOf: (row: Row) => RowSeed): Column<Row>[] {
  if (useViewer().role !== "admin") return [];
  return [{ title: "Rule", width: 132, isActions: true, cell: (row) => <RuleAction seed={seedOf(row)} /> }];
}

function RuleAction({ seed }: { seed: RowSeed }) {
  const { href } = useFilters();
  const [isOpen, setIsOpen] = useState(false);
  if (seed.kind === "rule") {
    return (
      <Link
        prefetch={false}
        href={href("/policy", { rule: seed.subject })}
        className={buttonClass({ look: "quiet", size: "small" })}
      >
        Open rule
      </Link>
    );
  }
  return (
    <>
      <Button look="quiet" size="small" className="align-middle" onClick={() => setIsOpen(true)}>
        <Plus /> Create rule
      </Button>
      {isOpen && <NewRuleDialog seed={seed} onClose={() => setIsOpen(false)} />}
    </>
  );
}
