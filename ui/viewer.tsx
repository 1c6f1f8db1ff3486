"use client";
import { createContext, type ReactNode, use } from "react";
import type { Role } from "@/core/roles";

export interface Viewer {
  id: number;
  name: string;
  email: string;
  role: Role;
  /** This server's address, for commands to copy. */
  serverUrl: string;
  areNamesHidden: boolean;
}

const ViewerContext = createContext<Viewer | null>(null);

export function ViewerProvider({ viewer, children }: { viewer: Viewer; children: ReactNode }) {
  return <ViewerContext value={viewer}>{children}</ViewerContext>;
}

/** Who is looking. It decides only what is offered: the API checks access itself. */
export function useViewer(): Viewer {
  const viewer = use(ViewerContext);
  if (!viewer) throw new Error("useViewer needs a ViewerProvider above it.");
  return viewer;
}
