"use client";
import { useState } from "react";
import { usePeople } from "@/features/team/client";
import { Button } from "@/ui/button";
import { Card } from "@/ui/card";
import { useViewer } from "@/ui/viewer";
import { DeleteDataDialog } from "./delete-data-dialog";

export function FormerMembersCard() {
  const [{ role }, people] = [useViewer(), usePeople()];
  const [chosen, setChosen] = useState<{ id: number; name: string; email: string }>();
  const removed = people.data?.rows.filter(({ isRemoved }) => isRemoved) ?? [];
  if (role !== "admin" || removed.length === 0) return null;
  return (
    <Card title="Former members" note="They cannot sign in, so an admin deletes their data for them.">
      <ul className="divide-y">
        {removed.map((person) => (
          <li key={person.id} className="flex h-10 items-center gap-3 px-4">
            <span className="truncate">{person.name}</span>
            <span className="flex-1 truncate text-muted">{person.email}</span>
            <Button
              look="quiet"
              size="small"
              aria-label={`Delete data of ${person.name}`}
              onClick={() => setChosen(person)}
            >
              Delete data
            </Button>
          </li>
        ))}
      </ul>
      {chosen && (
        <DeleteDataDialog
          whose={`${chosen.name}’s`}
          email={chosen.email}
          path={`/people/${chosen.id}/data`}
          onClose={() => setChosen(undefined)}
        />
      )}
    </Card>
  );
}
