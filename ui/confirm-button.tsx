"use client";
import { useState } from "react";
import { useChange } from "./api";
import { Button } from "./button";
import { Dialog, DialogActions } from "./dialog";
import { Form } from "./form";

interface ConfirmButtonProps {
  verb: string;
  subject: string;
  consequence: string;
  act(this: void): Promise<unknown>;
}

/** A row's action that cannot be undone, so it asks first. */
export function ConfirmButton({ verb, subject, consequence, act }: ConfirmButtonProps) {
  const [isOpen, setIsOpen] = useState(false);
  const change = useChange(() => act().then(() => setIsOpen(false)));
  return (
    <>
      <Button look="quiet" size="small" aria-label={`${verb} ${subject}`} onClick={() => setIsOpen(true)}>
        {verb}
      </Button>
      {isOpen && (
        <Dialog title={`${verb} ${subject}?`} description={consequence} onClose={() => setIsOpen(false)}>
          <Form onValues={() => change.mutate()}>
            <DialogActions label={verb} look="danger" change={change} />
          </Form>
        </Dialog>
      )}
    </>
  );
}
