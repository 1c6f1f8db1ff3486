"use client";
import Link from "next/link";
import { buttonClass } from "@/ui/button";
import { useViewer } from "@/ui/viewer";
import { useRepos } from "./use-repos";

/** For an empty view: the way to the install steps, until a repository is connected. */
export function SetupLink() {
  const [repos, { role }] = [useRepos().data, useViewer()];
  if (repos?.total !== 0 || role === "viewer") return null;
  return (
    <Link prefetch={false} href="/" className={buttonClass({ look: "primary" })}>
      Connect a repository
    </Link>
  );
}
