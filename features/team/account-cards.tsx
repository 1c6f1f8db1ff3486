"use client";
import { useMutation } from "@tanstack/react-query";
import { signIn } from "next-auth/react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { sendJson, useApi, useChange } from "@/ui/api";
import { Badge } from "@/ui/badge";
import { Button } from "@/ui/button";
import { Card } from "@/ui/card";
import { Dialog, DialogActions } from "@/ui/dialog";
import { ErrorText, Form, type FormValues, TextField } from "@/ui/form";
import { capitalise, plural } from "@/ui/format";
import { LoadError, Skeleton } from "@/ui/states";
import { useViewer } from "@/ui/viewer";
import type { Account } from "./account";
import { NewPasswordField } from "./new-password-field";

function Row({ label, action, children }: { label: string; action?: ReactNode; children: ReactNode }) {
  return (
    <li className="flex min-h-12 items-center gap-3 px-4 py-2 not-first:border-t">
      <div className="min-w-0 flex-1 sm:flex sm:gap-3">
        <p className="shrink-0 font-medium sm:w-40">{label}</p>
        <div className="min-w-0 text-muted wrap-anywhere">{children}</div>
      </div>
      {action}
    </li>
  );
}

export function AccountCards() {
  const { name, email, role } = useViewer();
  const query = useApi<Account>("/me/account", {}, { isLive: false });
  const [isRenaming, setIsRenaming] = useState(false);
  return (
    <>
      <Card title="Profile">
        <ul>
          <Row label="Name" action={<Button onClick={() => setIsRenaming(true)}>Change name</Button>}>
            {name}
          </Row>
          <Row label="Email">{email}</Row>
          <Row label="Role">{capitalise(role)}</Row>
        </ul>
        {isRenaming && <RenameDialog onClose={() => setIsRenaming(false)} />}
      </Card>
      <Card title="Signing in">
        {query.isError ? (
          <LoadError query={query} />
        ) : query.data ? (
          <WaysIn {...query.data} />
        ) : (
          <Skeleton className="m-4 h-16" />
        )}
      </Card>
    </>
  );
}

function WaysIn({ hasPassword, providers, sessions }: Account) {
  const [dialog, setDialog] = useState<"open" | "done">();
  const link = useMutation({ mutationFn: (id: string) => signIn(id) });
  const endOthers = useChange(() => sendJson("DELETE", "/me/sessions"));
  return (
    <>
      <ErrorText error={link.error ?? endOthers.error} />
      <ul>
        <Row
          label="Password"
          action={hasPassword && <Button onClick={() => setDialog("open")}>Change password</Button>}
        >
          <output>
            {dialog === "done"
              ? "Changed just now"
              : hasPassword
                ? "Set"
                : "None. You sign in through a provider."}
          </output>
        </Row>
        {providers.map(({ id, name, isLinked }) => (
          <Row
            key={id}
            label={capitalise(name)}
            action={
              !isLinked && (
                <Button aria-label={`Link ${name}`} onClick={() => link.mutate(id)}>
                  Link
                </Button>
              )
            }
          >
            {isLinked ? <Badge tone="good">Linked</Badge> : "Not linked. Your email must be verified there."}
          </Row>
        ))}
        <Row
          label="Browsers"
          action={
            sessions > 1 && (
              <Button disabled={endOthers.isPending} onClick={() => endOthers.mutate()}>
                Sign out others
              </Button>
            )
          }
        >
          {sessions > 1 ? `This one and ${plural(sessions - 1, "other")}` : "Only this one"}
        </Row>
      </ul>
      {dialog === "open" && (
        <PasswordDialog onDone={() => setDialog("done")} onClose={() => setDialog(undefined)} />
      )}
    </>
  );
}

function RenameDialog({ onClose }: { onClose(this: void): void }) {
  const [{ name }, router] = [useViewer(), useRouter()];
  const change = useChange(async (value: FormValues) => {
    await sendJson("PATCH", "/me/account", { name: value("name") });
    router.refresh();
    onClose();
  });
  return (
    <Dialog
      title="Change your name"
      description="Your team sees it beside your events and changes."
      onClose={onClose}
    >
      <Form onValues={change.mutate}>
        <TextField
          label="Name"
          name="name"
          autoComplete="name"
          required
          maxLength={100}
          defaultValue={name}
        />
        <DialogActions label="Save" change={change} />
      </Form>
    </Dialog>
  );
}

function PasswordDialog({ onDone, onClose }: { onDone(this: void): void; onClose(this: void): void }) {
  const { email } = useViewer();
  const change = useChange(async (value: FormValues) => {
    await sendJson("POST", "/me/password", { current: value("current"), password: value("password") });
    onDone();
  });
  return (
    <Dialog
      title="Change your password"
      description="Your other browsers are signed out. Your tokens keep working."
      onClose={onClose}
    >
      <Form onValues={change.mutate}>
        {/* Tells a password manager which entry to update. */}
        <input hidden readOnly autoComplete="username" value={email} />
        <TextField
          label="Current password"
          name="current"
          type="password"
          autoComplete="current-password"
          required
        />
        <NewPasswordField label="New password" />
        <DialogActions label="Change password" change={change} />
      </Form>
    </Dialog>
  );
}
