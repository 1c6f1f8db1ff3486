"use client";
import { Search } from "lucide-react";
import { parseAsInteger, parseAsString, useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import { useDebounce } from "use-debounce";
import { SetupLink } from "@/features/repos/client";
import type { List } from "@/server/http";
import { type Params, useApi } from "@/ui/api";
import { Button } from "@/ui/button";
import { Card } from "@/ui/card";
import { Input } from "@/ui/form";
import { plural } from "@/ui/format";
import { Pager } from "@/ui/pager";
import { EmptyState } from "@/ui/states";
import { type Column, Table } from "@/ui/table";
import { CsvLink } from "./csv-link";
import { useFilters } from "./use-filters";

const PAGE_SIZE = 50;
const LIST_STATE = {
  page: parseAsInteger.withDefault(1),
  sort: parseAsString,
  q: parseAsString.withDefault(""),
};

interface ListCardProps<Row> {
  title: string;
  /** What a row is, in the singular. */
  noun: string;
  /** The list's path in the API. */
  path: string;
  params?: Params;
  columns: Column<Row>[];
  rowKey(this: void, row: Row): string;
  defaultSort?: string;
  /** What would make a row appear. */
  hint: ReactNode;
  searchLabel?: string;
  /** What there is none of, where the rows' own noun would be odd. */
  emptyNoun?: string;

  isLive?: boolean;
}

/** A page's main list, with its search, order and page in the URL. */
export function ListCard<Row>({
  title,
  noun,
  path,
  params,
  columns,
  rowKey,
  defaultSort,
  hint,
  searchLabel = "Search",
  emptyNoun = noun,

  isLive,
}: ListCardProps<Row>) {
  const { query: filters, isFiltered, setFilters } = useFilters();
  const [{ page, sort, q }, setState] = useQueryStates(LIST_STATE);
  const [search] = useDebounce(q, 200);
  const listParams = { ...filters, ...params, sort: defaultSort && sort, q: search };
  const query = useApi<List<Row>>(
    path,
    {
      ...listParams,
      limit: PAGE_SIZE,
      offset: (Math.max(1, page) - 1) * PAGE_SIZE,
    },
    { isLive },
  );

  function clear() {
    setFilters(null);
    void setState(null);
  }

  return (
    <Card
      title={title}
      note={query.data && `${query.data.isTotalCut ? "At least " : ""}${plural(query.data.total, noun)}`}
      actions={
        <>
          <span className="relative flex w-52 min-w-0 grow items-center">
            <Search aria-hidden className="pointer-events-none absolute left-2.5 size-3.5 text-muted" />
            <Input
              type="search"
              aria-label={searchLabel}
              placeholder={searchLabel}
              className="pl-8"
              value={q}
              onChange={(event) => void setState({ q: event.target.value, page: 1 })}
            />
          </span>
          <CsvLink path={path} params={listParams} isReady={query.isSuccess} />
        </>
      }
    >
      <Table
        label={title}
        query={query}
        columns={columns}
        rowKey={rowKey}
        sorting={
          defaultSort
            ? {
                sort: sort ?? defaultSort,
                setSort: (next) => void setState({ sort: next, page: 1 }, { history: "push" }),
              }
            : undefined
        }
        empty={
          isFiltered || search ? (
            <EmptyState title="Nothing matches" action={<Button onClick={clear}>Clear filters</Button>}>
              {hint}
            </EmptyState>
          ) : (
            <EmptyState title={`No ${emptyNoun}s in the last 30 days`} action={<SetupLink />}>
              {hint}
            </EmptyState>
          )
        }
      />
      <Pager
        page={page}
        pageSize={PAGE_SIZE}
        total={query.data?.total ?? 0}
        onPage={(next) => void setState({ page: next }, { history: "push", scroll: true })}
      />
    </Card>
  );
}
