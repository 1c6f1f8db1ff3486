"use client";
import clsx from "clsx";
import { LogOut } from "lucide-react";
import Link from "next/link";
import { usePathname } from "next/navigation";
import { hasRole } from "@/core/roles";
import { useFilters } from "@/features/analytics/client";
import { WaitingLink } from "@/features/approvals/client";
import { leave } from "@/ui/api";
import { Button } from "@/ui/button";
import { capitalise } from "@/ui/format";
import { Logo } from "@/ui/logo";
import { useViewer } from "@/ui/viewer";
import { CommandMenu } from "./command-menu";
import { PAGES } from "./pages";

export function Sidebar() {
  const [{ href }, { name, role }] = [useFilters(), useViewer()];
  const current = `/${usePathname().split("/")[1]}`;
  return (
    <aside className="grid shrink-0 grid-cols-[1fr_minmax(0,auto)] border-b bg-surface md:sticky md:top-0 md:flex md:h-dvh md:w-56 md:flex-col md:border-r md:border-b-0">
      <div className="flex h-14 items-center pl-4 md:h-16 md:pr-3 md:pl-5">
        <Logo />
        {hasRole(role, "member") && <WaitingLink />}
      </div>
      <CommandMenu />
      <nav
        aria-label="Main"
        className="order-last col-span-2 flex gap-0.5 scroll-x px-2 py-1 max-md:pb-2 md:order-none md:flex-1 md:flex-col md:px-3"
      >
        {PAGES.map(({ path, label, Icon }) => (
          <Link
            key={path}
            href={href(path)}
            prefetch={false}
            aria-current={path === current ? "page" : undefined}
            ref={(link) => {
              if (path === current) link?.parentElement?.scrollTo({ left: link.offsetLeft - 96 });
            }}
            className={clsx(
              "flex h-8 shrink-0 items-center gap-2.5 rounded-md px-2.5 font-medium",
              path === current ? "bg-raised" : "text-muted hover:bg-raised hover:text-ink",
            )}
          >
            <Icon aria-hidden className={clsx("size-4 max-md:hidden", path === current && "text-accent")} />
            {label}
          </Link>
        ))}
      </nav>
      <div className="flex items-center gap-2 px-3 md:border-t md:py-3 md:pl-5">
        <div className="min-w-0 flex-1 max-md:max-w-40 max-md:text-right">
          <p className="truncate font-medium">{name}</p>
          <p className="text-xs text-muted">{capitalise(role)}</p>
        </div>
        <Button look="quiet" size="small" aria-label="Sign out" title="Sign out" onClick={() => void leave()}>
          <LogOut />
        </Button>
      </div>
    </aside>
  );
}
