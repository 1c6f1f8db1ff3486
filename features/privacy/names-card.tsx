"use client";
import { Eye, EyeOff } from "lucide-react";
import { useRouter } from "next/navigation";
import { useState } from "react";
import { sendJson, useChange } from "@/ui/api";
import { Badge } from "@/ui/badge";
import { Button } from "@/ui/button";
import { Dialog, DialogActions } from "@/ui/dialog";
import { Form } from "@/ui/form";
import { useViewer } from "@/ui/viewer";
import { SettingCard } from "./setting-card";

const WHILE_SHOWN = {
  state: "Shown",
  text: "Everyone who can sign in sees whose events and machines they are looking at, and can filter by person.",
  icon: <EyeOff />,
  verb: "Hide names",
  consequence:
    "Views, files and messages will say “Someone”, to admins too. Each person will still find their own data.",
};

const WHILE_HIDDEN = {
  state: "Hidden",
  text: "Views, files and messages say “Someone”, to admins too, and you can filter only by yourself. A name in a branch, a path or a command still shows.",
  icon: <Eye />,
  verb: "Show names",
  consequence:
    "Names will show on all events, including those recorded while they were hidden. Tell the team first.",
};

export function NamesCard() {
  const [router, { role, areNamesHidden }] = [useRouter(), useViewer()];
  const [isAsking, setIsAsking] = useState(false);
  const change = useChange(async () => {
    await sendJson("PATCH", "/privacy/names", { areHidden: !areNamesHidden });
    setIsAsking(false);
    router.refresh();
  });
  const { state, text, icon, verb, consequence } = areNamesHidden ? WHILE_HIDDEN : WHILE_SHOWN;
  return (
    <SettingCard
      title="Names in analytics"
      state={<Badge tone={areNamesHidden ? "good" : "neutral"}>{state}</Badge>}
      actions={
        role === "admin" && (
          <Button onClick={() => setIsAsking(true)}>
            {icon} {verb}
          </Button>
        )
      }
    >
      <p>{text}</p>
      {isAsking && (
        <Dialog title={`${verb}?`} description={consequence} onClose={() => setIsAsking(false)}>
          <Form onValues={() => change.mutate()}>
            <DialogActions label={verb} change={change} />
          </Form>
        </Dialog>
      )}
    </SettingCard>
  );
}
