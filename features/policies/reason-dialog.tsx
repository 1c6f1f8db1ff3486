"use client";
import type { ReactNode } from "react";
import { useChange } from "@/ui/api";
import { Dialog, DialogActions } from "@/ui/dialog";
import { Form, TextField } from "@/ui/form";

interface ReasonDialogProps {
  title: string;
  description: ReactNode;
  publish(this: void, reason: string): Promise<unknown>;
  onClose(this: void): void;
}

/** Every change to a policy is a new version, and says why. */
export function ReasonDialog({ title, description, publish, onClose }: ReasonDialogProps) {
  const change = useChange(async (reason: string) => {
    await publish(reason);
    onClose();
  });
  return (
    <Dialog title={title} description={description} onClose={onClose}>
      <Form onValues={(value) => change.mutate(value("reason"))}>
        <TextField
          label="Reason"
          name="reason"
          required
          maxLength={1000}
          hint="This publishes a new version. It takes effect when someone pulls and commits it."
        />
        <DialogActions label="Publish" change={change} />
      </Form>
    </Dialog>
  );
}
