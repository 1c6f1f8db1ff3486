"use client";
import clsx from "clsx";
import { X } from "lucide-react";
import { Dialog as Primitive } from "radix-ui";
import { type ReactNode, useState } from "react";
import { Button } from "./button";
import { ErrorText } from "./form";

const CENTRED = "top-[8dvh] left-1/2 max-h-[84dvh] w-[calc(100%-1.5rem)] -translate-x-1/2 rounded-xl border";
const SHAPES = {
  form: clsx(CENTRED, "max-w-lg"),
  wide: clsx(CENTRED, "max-w-3xl"),
  editor:
    "top-[4dvh] left-1/2 max-h-[92dvh] w-[calc(100%-1.5rem)] max-w-5xl -translate-x-1/2 rounded-xl border",
  panel: "inset-y-0 right-0 w-full max-w-xl border-l",
};

interface DialogProps {
  title: ReactNode;
  description: ReactNode;
  shape?: keyof typeof SHAPES;
  onClose(this: void): void;
  children: ReactNode;
}

/** Open for as long as it is rendered. */
export function Dialog({ title, description, shape = "form", onClose, children }: DialogProps) {
  const [opener] = useState(() => (typeof document === "undefined" ? null : document.activeElement));
  return (
    <Primitive.Root open onOpenChange={onClose}>
      <Primitive.Portal>
        <Primitive.Overlay className="fixed inset-0 z-40 bg-scrim" />
        <Primitive.Content
          className={clsx(
            "fixed z-50 flex scroll-pb-20 flex-col gap-4 overflow-y-auto bg-surface p-5 shadow-2xl outline-none *:shrink-0",
            SHAPES[shape],
          )}
          onCloseAutoFocus={() => opener instanceof HTMLElement && opener.focus()}
          onOpenAutoFocus={(event) => {
            if (shape === "form" || shape === "editor" || !(event.target instanceof HTMLElement)) return;
            // These are for reading: focusing a link far down would scroll past the top.
            event.preventDefault();
            event.target.focus();
          }}
        >
          <header className="pr-8">
            <Primitive.Title className="text-base font-semibold wrap-anywhere">{title}</Primitive.Title>
            <Primitive.Description className="mt-1 text-muted">{description}</Primitive.Description>
          </header>
          {children}
          <Primitive.Close asChild>
            <Button look="quiet" size="small" aria-label="Close" className="absolute top-4 right-4">
              <X />
            </Button>
          </Primitive.Close>
        </Primitive.Content>
      </Primitive.Portal>
    </Primitive.Root>
  );
}

interface DialogActionsProps {
  label: string;
  look?: "primary" | "danger";
  change: { isPending: boolean; error: Error | null };
}

/** The end of a dialog's form: what went wrong, Cancel, and the button that submits. It stays in view. */
export function DialogActions({ label, look = "primary", change }: DialogActionsProps) {
  return (
    <div className="sticky -bottom-5 z-20 -mx-5 -mb-5 flex flex-col gap-3 border-t bg-surface px-5 py-3">
      <ErrorText error={change.error} />
      <div className="flex justify-end gap-2">
        <Primitive.Close asChild>
          <Button>Cancel</Button>
        </Primitive.Close>
        <Button type="submit" look={look} disabled={change.isPending}>
          {label}
        </Button>
      </div>
    </div>
  );
}
