import clsx from "clsx";

export function Diff({ lines }: { lines: { mark: "+" | "-" | " "; text: string }[] }) {
  return (
    <pre tabIndex={0} className="max-h-80 overflow-auto rounded-lg border bg-page py-2 leading-5">
      {lines.map(({ mark, text }, index) => (
        <span
          key={index}
          className={clsx(
            "block pr-3 pl-7 -indent-4 whitespace-pre-wrap wrap-anywhere",
            mark === "+" && "bg-accent/10",
            mark === "-" && "bg-block/10",
          )}
        >
          {mark} {text}
        </span>
      ))}
    </pre>
  );
}
