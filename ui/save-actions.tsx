import { Button } from "./button";
import { ErrorText } from "./form";

interface SaveActionsProps {
  label: string;
  save: { isPending: boolean; isSuccess: boolean; error: Error | null };
}

/** The end of a form that stays on the page: what went wrong, the button that submits, and that it worked. */
export function SaveActions({ label, save }: SaveActionsProps) {
  return (
    <>
      <ErrorText error={save.error} />
      <div className="flex items-center gap-3">
        <Button type="submit" disabled={save.isPending}>
          {label}
        </Button>
        <output className="text-muted">{save.isSuccess && "Saved"}</output>
      </div>
    </>
  );
}
