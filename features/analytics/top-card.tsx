"use client";
import { ArrowRight } from "lucide-react";
import type { ReactNode } from "react";
import type { List } from "@/server/http";
import { type Params, useApi } from "@/ui/api";
import { Card } from "@/ui/card";
import { TextLink } from "@/ui/cells";
import { EmptyState } from "@/ui/states";
import { type Column, Table } from "@/ui/table";
import { useFilters } from "./use-filters";

interface TopCardProps<Row> {
  title: string;
  /** The list's path, in the API and in the dashboard alike. */
  path: string;
  params?: Params;
  columns: Column<Row>[];
  rowKey(this: void, row: Row): string;
  empty: { title: string; hint: ReactNode };
  limit?: number;
}

/** The first rows of a list, with a link to the rest. */
export function TopCard<Row>({ title, path, params, columns, rowKey, empty, limit = 6 }: TopCardProps<Row>) {
  const { query: filters, href } = useFilters();
  const query = useApi<List<Row>>(path, { ...filters, ...params, limit });
  return (
    <Card
      title={title}
      actions={
        <TextLink
          href={href(path, params)}
          aria-label={`View all: ${title}`}
          className="inline-flex items-center gap-1 text-muted hover:text-ink"
        >
          View all <ArrowRight aria-hidden className="size-3.5" />
        </TextLink>
      }
    >
      <div className="flex min-h-69 flex-col">
        <Table
          label={title}
          query={query}
          columns={columns}
          rowKey={rowKey}
          empty={<EmptyState title={empty.title}>{empty.hint}</EmptyState>}
        />
      </div>
    </Card>
  );
}
