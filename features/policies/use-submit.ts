"use client";
import { sendJson } from "@/ui/api";
import { useViewer } from "@/ui/viewer";
import type { Change } from "./change";
import type { Submitted } from "./change-rules";
import type { Target } from "./publish";

/** Members propose, and admins publish. */
export function useSubmit() {
  const { role } = useViewer();
  return {
    canSubmit: role !== "viewer",
    verb: role === "admin" ? "Publish" : "Propose",
    effect:
      role === "admin"
        ? "This publishes a new version. It takes effect when someone pulls and commits it."
        : "An admin will see your proposal on the Policy page.",
    submit: (repos: Target[], change: Change, reason: string) =>
      sendJson<Submitted>("POST", "/changes", { repos, change, reason }),
  };
}
