import { REDACTED } from "@/core/redaction/values";

/** Characters that show as nothing or as a plain space, or that reorder their neighbours. */
const UNSEEN = /(\[redacted\]|(?![\n\t ])[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])/u;

const nameOf = (char: string) => `U+${char.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;

/** Text with nothing hidden: in the order in which it is written, and with each invisible character named. */
export function ExactText({ text }: { text: string }) {
  return (
    <bdo dir="ltr" className="font-mono whitespace-pre-wrap wrap-anywhere">
      {text.split(UNSEEN).map((part, place) =>
        place % 2 === 0 ? (
          part
        ) : (
          <mark key={place} className="rounded bg-warn-fill/15 px-0.5 text-warn">
            {part === REDACTED ? part : nameOf(part)}
          </mark>
        ),
      )}
    </bdo>
  );
}
