import { ChevronLeft, ChevronRight } from "lucide-react";
import { Button } from "./button";
import { formatCount } from "./format";

interface PagerProps {
  /** From 1. */
  page: number;
  pageSize: number;
  total: number;
  onPage(this: void, page: number): void;
}

export function Pager({ page, pageSize, total, onPage }: PagerProps) {
  const lastPage = Math.ceil(total / pageSize);
  if (lastPage <= 1 && page === 1) return null;
  return (
    <nav aria-label="Pages" className="flex items-center justify-end gap-2 border-t px-4 py-2">
      <span className="mr-1 text-muted tabular-nums">
        Page {formatCount(page)} of {formatCount(Math.max(1, lastPage))}
      </span>
      <Button
        size="small"
        aria-label="Previous page"
        disabled={page === 1}
        onClick={() => onPage(Math.max(1, Math.min(page - 1, lastPage)))}
      >
        <ChevronLeft />
      </Button>
      <Button
        size="small"
        aria-label="Next page"
        disabled={page >= lastPage}
        onClick={() => onPage(page + 1)}
      >
        <ChevronRight />
      </Button>
    </nav>
  );
}
