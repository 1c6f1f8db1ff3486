const counts = new Intl.NumberFormat("en");

export const formatCount = (count: number): string => counts.format(count);

export const plural = (count: number, noun: string): string =>
  `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;

export function formatPercent(share: number): string {
  return share > 0 && share < 0.01 ? "<1%" : `${formatCount(Math.round(share * 100))}%`;
}

export function formatDuration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 59_950) return `${(ms / 1000).toFixed(1)} s`;
  if (ms < 3_597_000) return `${(ms / 60_000).toFixed(1)} min`;
  return `${formatCount(Math.round(ms / 360_000) / 10)} h`;
}

export const capitalise = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

export const formatCompact = (count: number): string => compact.format(count);

const dollars = new Intl.NumberFormat("en", { style: "currency", currency: "USD" });

export const formatDollars = (usd: number): string =>
  usd > 0 && usd < 0.005 ? "<$0.01" : dollars.format(usd);

/** How a figure moved against the period before, in a word or two. */
export function formatChange(now: number, before: number): string {
  if (now === before) return "same";
  return before === 0
    ? "new"
    : `${now > before ? "↑" : "↓"} ${formatPercent(Math.abs(now - before) / before)}`;
}
