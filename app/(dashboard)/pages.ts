import {
  Ban,
  FileWarning,
  HeartPulse,
  LayoutDashboard,
  Lightbulb,
  List,
  ListChecks,
  MessagesSquare,
  Settings,
  ShieldCheck,
  SquareTerminal,
} from "lucide-react";

export const PAGES = [
  { path: "/", label: "Overview", Icon: LayoutDashboard },
  { path: "/commands", label: "Commands", Icon: SquareTerminal },
  { path: "/files", label: "Broken files", Icon: FileWarning },
  { path: "/blocked", label: "Blocked attempts", Icon: Ban },
  { path: "/gates", label: "Gates", Icon: ListChecks },
  { path: "/sessions", label: "Sessions", Icon: MessagesSquare },
  { path: "/events", label: "Events", Icon: List },
  { path: "/suggestions", label: "Suggestions", Icon: Lightbulb },
  { path: "/policy", label: "Policy", Icon: ShieldCheck },
  { path: "/coverage", label: "Coverage", Icon: HeartPulse },
  { path: "/settings", label: "Settings", Icon: Settings },
];
