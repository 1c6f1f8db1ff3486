"use client";
import { sendJson, useChange } from "@/ui/api";
import { Dialog, DialogActions } from "@/ui/dialog";
import { Form, type FormValues, TextField } from "@/ui/form";
import { plural } from "@/ui/format";

interface DeleteDataDialogProps {
  whose: string;
  email: string;
  path: string;
  onClose(this: void): void;
}

export function DeleteDataDialog({ whose, email, path, onClose }: DeleteDataDialogProps) {
  const erase = useChange((value: FormValues) =>
    sendJson<{ events: number }>("DELETE", path, { confirm: value("confirm") }),
  );
  return (
    <Dialog
      title={`Delete ${whose} data?`}
      description="Every event so far leaves all views and totals, and no resend or import brings it back. This cannot be undone. The account stays."
      onClose={onClose}
    >
      {erase.data ? (
        <output>Deleted {plural(erase.data.events, "event")}.</output>
      ) : (
        <Form onValues={erase.mutate}>
          <TextField label={`Type ${email} to confirm`} name="confirm" required autoComplete="off" />
          <DialogActions label="Delete data" look="danger" change={erase} />
        </Form>
      )}
    </Dialog>
  );
}
