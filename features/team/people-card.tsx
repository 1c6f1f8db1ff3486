"use client";
import { UserPlus } from "lucide-react";
import { useState } from "react";
import { ROLES } from "@/core/roles";
import { LocalAddressNote } from "@/features/repos/client";
import { sendJson, useApi, useChange } from "@/ui/api";
import { Button } from "@/ui/button";
import { Card } from "@/ui/card";
import { ConfirmButton } from "@/ui/confirm-button";
import { CopyBlock } from "@/ui/copy-block";
import { Dialog, DialogActions } from "@/ui/dialog";
import { ErrorText, Form, type FormValues, Select, SelectField, TextField } from "@/ui/form";
import { capitalise } from "@/ui/format";
import { type Column, Table } from "@/ui/table";
import { Time } from "@/ui/time";
import { useViewer } from "@/ui/viewer";
import type { InvitationRow } from "./invitations";
import type { PersonRow } from "./people";
import { usePeople } from "./use-people";

const ROLE_HINT = "Viewers read. Members also connect machines. Admins also change policies and the team.";

const roleOptions = ROLES.map((role) => (
  <option key={role} value={role}>
    {capitalise(role)}
  </option>
));

export function PeopleCard() {
  const viewer = useViewer();
  const isAdmin = viewer.role === "admin";
  const [isInviting, setIsInviting] = useState(false);
  const setRole = useChange(({ id, role }: { id: number; role: string }) =>
    sendJson("PATCH", `/people/${id}`, { role }),
  );
  const canManage = ({ id, isRemoved }: PersonRow) => isAdmin && !isRemoved && id !== viewer.id;
  const columns: Column<PersonRow>[] = [
    { title: "Name", cell: ({ name }) => name },
    { title: "Email", cell: ({ email }) => <span className="text-muted">{email}</span> },
    {
      title: "Role",
      width: 132,
      cell: (person) =>
        canManage(person) ? (
          <Select
            aria-label={`Role of ${person.name}`}
            className="w-28"
            value={person.role}
            onChange={(event) => setRole.mutate({ id: person.id, role: event.target.value })}
          >
            {roleOptions}
          </Select>
        ) : (
          capitalise(person.isRemoved ? "removed" : person.role)
        ),
    },
    {
      title: "Remove",
      width: 96,
      isActions: true,
      cell: (person) =>
        canManage(person) && (
          <ConfirmButton
            verb="Remove"
            subject={person.name}
            consequence="Their sessions and tokens end at once. Their events stay."
            act={() => sendJson("DELETE", `/people/${person.id}`)}
          />
        ),
    },
  ];
  const invite = (
    <Button onClick={() => setIsInviting(true)}>
      <UserPlus /> Invite
    </Button>
  );
  return (
    <Card title="People" actions={isAdmin && invite}>
      <ErrorText error={setRole.error} />
      <Table
        label="People"
        query={usePeople()}
        columns={columns}
        rowKey={({ id }) => id}
        empty={null}
        skeletonRows={1}
      />
      {isAdmin && <OpenInvitations />}
      {isAdmin && (
        <p className="border-t px-4 py-3 text-xs text-muted">
          For a forgotten password, run <code>hookline reset-password EMAIL</code> where the server runs. To
          let a whole domain join without invitations, set up sign-in through GitHub or OIDC.
        </p>
      )}
      {isInviting && <InviteDialog onClose={() => setIsInviting(false)} />}
    </Card>
  );
}

const INVITATION_COLUMNS: Column<InvitationRow>[] = [
  { title: "Open invitation", cell: ({ email }) => email ?? "Anyone with the link" },
  {
    title: "Expires",
    cell: ({ expiresAt }) => (
      <span className="text-muted">
        <Time at={expiresAt} />
      </span>
    ),
  },
  { title: "Role", width: 132, cell: ({ role }) => capitalise(role) },
  {
    title: "Revoke",
    width: 96,
    isActions: true,
    cell: ({ id }) => (
      <ConfirmButton
        verb="Revoke"
        subject="this invitation"
        consequence="Its link stops working."
        act={() => sendJson("DELETE", `/invitations/${id}`)}
      />
    ),
  },
];

function OpenInvitations() {
  const query = useApi<{ rows: InvitationRow[] }>("/invitations");
  if (!query.data?.rows.length) return null;
  return (
    <div className="border-t">
      <Table
        label="Open invitations"
        query={query}
        columns={INVITATION_COLUMNS}
        rowKey={({ id }) => id}
        empty={null}
      />
    </div>
  );
}

function InviteDialog({ onClose }: { onClose(this: void): void }) {
  const invite = useChange((value: FormValues) =>
    sendJson<{ url: string }>("POST", "/invitations", {
      email: value("email") || undefined,
      role: value("role"),
    }),
  );
  return (
    <Dialog
      title="Invite someone"
      description="Send them the link yourself. It works once, within 7 days."
      onClose={onClose}
    >
      {invite.data ? (
        <div className="flex flex-col gap-2">
          <CopyBlock label="Invitation link" text={invite.data.url} />
          <LocalAddressNote />
        </div>
      ) : (
        <Form onValues={invite.mutate}>
          <TextField
            label="Email"
            name="email"
            type="email"
            hint="Optional. With it, only that address can use the link."
          />
          <SelectField label="Role" name="role" defaultValue="member" hint={ROLE_HINT}>
            {roleOptions}
          </SelectField>
          <DialogActions label="Create link" change={invite} />
        </Form>
      )}
    </Dialog>
  );
}
