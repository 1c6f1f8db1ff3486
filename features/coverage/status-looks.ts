import type { Tone } from "@/ui/badge";
import type { Status } from "./statuses";

export const STATUS_LOOKS: Record<Status, { label: string; tone: Tone }> = {
  faulty: { label: "Has a fault", tone: "failed" },
  unconnected: { label: "No machine", tone: "warn" },
  waiting: { label: "No events yet", tone: "neutral" },
  quiet: { label: "Quiet", tone: "warn" },
  paused: { label: "Paused", tone: "neutral" },
  reporting: { label: "Reporting", tone: "good" },
};
