"use client";
import { type ReactNode, useState } from "react";
import { useChange } from "@/ui/api";
import { Dialog, DialogActions } from "@/ui/dialog";
import { Form, type FormValues, TextField } from "@/ui/form";
import type { Change } from "./change";
import type { Target } from "./publish";
import { useSubmit } from "./use-submit";

interface ReasonDialogProps {
  title: string;
  description: ReactNode;
  send(this: void, reason: string, value: FormValues): Promise<unknown>;
  onClose(this: void): void;
  children?: ReactNode;
}

/** Every change to a policy is a new version, and says why. */
export function ReasonDialog({ title, description, send, onClose, children }: ReasonDialogProps) {
  const { verb, effect } = useSubmit();
  // The first `send` is kept: it holds the version that the person saw, whatever has loaded since.
  const [sendAsOpened] = useState(() => send);
  const change = useChange(async (value: FormValues) => {
    await sendAsOpened(value("reason"), value);
    onClose();
  });
  return (
    <Dialog title={title} description={description} onClose={onClose}>
      <Form onValues={change.mutate}>
        {children}
        <TextField label="Reason" name="reason" required maxLength={1000} hint={effect} />
        <DialogActions label={verb} change={change} />
      </Form>
    </Dialog>
  );
}

export function ChangeDialog({
  target,
  change,
  ...props
}: Omit<ReasonDialogProps, "send"> & { target: Target; change: Change }) {
  const { submit } = useSubmit();
  return <ReasonDialog {...props} send={(reason) => submit([target], change, reason)} />;
}
