"use client";
import { KeyRound } from "lucide-react";
import { useState } from "react";
import { isExposed } from "@/core/origins";
import { sendJson, useApi, useChange } from "@/ui/api";
import { Badge } from "@/ui/badge";
import { Button } from "@/ui/button";
import { Card } from "@/ui/card";
import { ConfirmButton } from "@/ui/confirm-button";
import { CopyBlock } from "@/ui/copy-block";
import { Dialog, DialogActions } from "@/ui/dialog";
import { Form, type FormValues, SelectField, TextField } from "@/ui/form";
import { EmptyState } from "@/ui/states";
import { type Column, Table } from "@/ui/table";
import { Time } from "@/ui/time";
import { useViewer } from "@/ui/viewer";
import type { TokenRow } from "./tokens";

const KIND_NAMES = { machine: "Machine", api: "API", ci: "CI" };

const COLUMNS: Column<TokenRow>[] = [
  { title: "Name", cell: ({ name }) => name },
  { title: "Kind", width: 96, cell: ({ kind }) => <Badge>{KIND_NAMES[kind]}</Badge> },
  { title: "Owner", width: 160, cell: ({ person }) => person },
  {
    title: "Last used",
    width: 132,
    cell: ({ lastUsedAt }) => (
      <span className="text-muted">{lastUsedAt ? <Time at={lastUsedAt} /> : "Never"}</span>
    ),
  },
  {
    title: "Revoke",
    width: 96,
    isActions: true,
    cell: ({ id, name }) => (
      <ConfirmButton
        verb="Revoke"
        subject={name}
        consequence="It stops working at once. A machine keeps its unsent events until it logs in again."
        act={() => sendJson("DELETE", `/tokens/${id}`)}
      />
    ),
  },
];

export function TokensCard() {
  const [isCreating, setIsCreating] = useState(false);
  const create = (
    <Button onClick={() => setIsCreating(true)}>
      <KeyRound /> Create token
    </Button>
  );
  return (
    <Card title="Machines and tokens" actions={create}>
      <Table
        label="Machines and tokens"
        query={useApi<{ rows: TokenRow[] }>("/tokens")}
        columns={COLUMNS}
        rowKey={({ id }) => id}
        skeletonRows={1}
        empty={
          <EmptyState title="No tokens">
            A machine gets one when you approve its login. Create one here for a script or a CI agent.
          </EmptyState>
        }
      />
      {isCreating && <NewTokenDialog onClose={() => setIsCreating(false)} />}
    </Card>
  );
}

const dsnOf = (serverUrl: string, token: string) =>
  serverUrl.replace("//", `//${token}@`) + (isExposed(serverUrl) ? "?allow-http" : "");

function NewTokenDialog({ onClose }: { onClose(this: void): void }) {
  const { role, serverUrl } = useViewer();
  const create = useChange(async (value: FormValues) => {
    const kind = value("kind");
    return { kind, ...(await sendJson<{ token: string }>("POST", "/tokens", { name: value("name"), kind })) };
  });
  return (
    <Dialog title="Create a token" description="It is shown once. Only its hash is stored." onClose={onClose}>
      {create.data?.kind === "ci" ? (
        <>
          <CopyBlock label="HOOKLINE_DSN" text={dsnOf(serverUrl, create.data.token)} />
          <p className="text-muted">
            Keep it as a secret of your CI system, and set it in the environment of the job that runs Claude
            Code.
          </p>
        </>
      ) : create.data ? (
        <CopyBlock label="Token" text={create.data.token} />
      ) : (
        <Form onValues={create.mutate}>
          <TextField label="Name" name="name" required placeholder="Where it will be used" />
          <SelectField label="Kind" name="kind">
            {role !== "viewer" && <option value="machine">Machine: sends events and reads policies</option>}
            <option value="api">API: does all that you can</option>
            {role === "admin" && <option value="ci">CI: a machine that belongs to no person</option>}
          </SelectField>
          <DialogActions label="Create token" change={create} />
        </Form>
      )}
    </Dialog>
  );
}
