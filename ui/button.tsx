import clsx from "clsx";
import type { ComponentProps } from "react";

const LOOKS = {
  primary: "bg-ink text-surface hover:opacity-85",
  secondary: "border border-line-strong bg-surface shadow-xs hover:bg-raised",
  quiet: "text-muted hover:bg-raised hover:text-ink",
  danger: "bg-block text-surface hover:opacity-85",
};

const SIZES = { small: "h-7 px-2 text-xs", normal: "h-8 px-3", large: "h-9 px-4" };

interface Appearance {
  look?: keyof typeof LOOKS;
  size?: keyof typeof SIZES;
}

/** For a link that should look like a button. */
export function buttonClass({ look = "secondary", size = "normal" }: Appearance = {}): string {
  return clsx(
    "inline-flex shrink-0 items-center justify-center gap-1.5 rounded-md font-medium whitespace-nowrap transition-colors",
    "disabled:pointer-events-none disabled:opacity-50 [&>svg]:size-3.5",
    LOOKS[look],
    SIZES[size],
  );
}

export function Button({ look, size, className, ...props }: ComponentProps<"button"> & Appearance) {
  return <button type="button" className={clsx(buttonClass({ look, size }), className)} {...props} />;
}
