"use client";
import type { UseQueryResult } from "@tanstack/react-query";
import clsx from "clsx";
import { ArrowDown, ArrowUp } from "lucide-react";
import type { ReactNode } from "react";
import { LoadError, Skeleton } from "./states";

export interface Column<Row> {
  title: string;
  cell(row: Row, rows: Row[]): ReactNode;
  /** In pixels. Columns without one share the rest. */
  width?: number;
  /** For a column that shares the rest. */
  minWidth?: number;
  isNumeric?: boolean;
  /** For a column of buttons, whose title only a screen reader needs. */
  isActions?: boolean;
  /** The API's name for it, if it can be sorted by. */
  sortKey?: string;
  /**
   * On a phone, a table with a `lead` column stacks each row: that cell and the one `beside` it, then the
   * rest, each after its title unless it is `bare`. Such a table has no headings to sort by.
   */
  onPhone?: "lead" | "beside" | "bare";
}

export interface Sorting {
  sort: string;
  setSort(sort: string): void;
}

interface TableProps<Row> {
  label: string;
  query: UseQueryResult<{ rows: Row[] }>;
  columns: Column<Row>[];
  rowKey(this: void, row: Row): string | number;
  empty: ReactNode;
  sorting?: Sorting;
  skeletonRows?: number;
}

const MIN_FLEXIBLE_WIDTH = 190;
const STACKED_ROW =
  "flex-wrap items-center gap-x-3 gap-y-1 max-sm:flex max-sm:h-auto max-sm:px-4 max-sm:py-2.5 max-sm:first:border-t-0";
const alignment = ({ isNumeric, isActions }: Pick<Column<unknown>, "isNumeric" | "isActions">) =>
  clsx(
    "px-2 first:pl-4 last:pr-4",
    isNumeric || isActions ? "text-right tabular-nums [&+.text-left]:pl-6" : "text-left",
  );

function stacking<Row>({ onPhone, isActions }: Column<Row>, columns: Column<Row>[]) {
  const hasBeside = columns.some((column) => column.onPhone === "beside");
  return clsx(
    "max-sm:p-0! max-sm:empty:hidden",
    onPhone === "lead" && ["-order-2", hasBeside ? "max-sm:w-[calc(100%-6.75rem)]" : "max-sm:w-full"],
    onPhone === "beside" && "-order-1 max-sm:w-24 max-sm:font-medium",
    onPhone !== "lead" && onPhone !== "beside" && "max-sm:text-xs",
    !onPhone && !isActions && "before:text-muted max-sm:before:mr-1 max-sm:before:content-[attr(data-title)]",
  );
}

export function Table<Row>({
  label,
  query,
  columns,
  rowKey,
  empty,
  sorting,
  skeletonRows = 6,
}: TableProps<Row>) {
  const rows = query.data?.rows;
  if (query.isError) return <LoadError query={query} />;
  if (rows?.length === 0) return empty;
  const minWidth = columns.reduce(
    (sum, column) => sum + (column.width ?? column.minWidth ?? MIN_FLEXIBLE_WIDTH),
    0,
  );
  const isStacked = columns.some(({ onPhone }) => onPhone === "lead");
  const cellClasses = columns.map((column) =>
    clsx(alignment(column), "truncate", isStacked && stacking(column, columns)),
  );
  return (
    <section
      aria-label={`${label}, table`}
      tabIndex={0}
      className="relative scroll-x rounded-b-lg -outline-offset-2"
    >
      <table
        aria-label={label}
        aria-busy={!rows}
        style={{ minWidth }}
        className={clsx(
          "w-full table-fixed transition-opacity",
          query.isPlaceholderData && "opacity-60",
          isStacked && "max-sm:min-w-0!",
        )}
      >
        <thead className={clsx(isStacked && "max-sm:hidden")}>
          <tr className="h-9 text-xs text-muted">
            {columns.map((column) => (
              <Heading key={column.title} column={column} sorting={sorting} />
            ))}
          </tr>
        </thead>
        <tbody>
          {rows?.map((row) => (
            <tr
              key={rowKey(row)}
              data-row
              className={clsx("h-10 border-t focus-within:bg-page hover:bg-page", isStacked && STACKED_ROW)}
            >
              {columns.map((column, index) => (
                <td key={column.title} data-title={column.title} className={cellClasses[index]}>
                  {column.cell(row, rows)}
                </td>
              ))}
            </tr>
          )) ??
            Array.from({ length: skeletonRows }, (_, index) => (
              <tr key={index} className="h-10 border-t">
                <td colSpan={columns.length} className="px-4">
                  <Skeleton className="h-4" />
                </td>
              </tr>
            ))}
        </tbody>
      </table>
    </section>
  );
}

function Heading<Row>({ column, sorting }: { column: Column<Row>; sorting: Sorting | undefined }) {
  const { title, width, sortKey, isNumeric, isActions } = column;
  const [ascending, descending] = [`${sortKey}`, `-${sortKey}`];
  const [first, second] = isNumeric ? [descending, ascending] : [ascending, descending];
  const order =
    sorting?.sort === ascending ? "ascending" : sorting?.sort === descending ? "descending" : undefined;
  const Arrow = order === "ascending" ? ArrowUp : ArrowDown;
  return (
    <th
      scope="col"
      aria-sort={order}
      style={{ width }}
      className={clsx(alignment(column), "font-medium whitespace-nowrap")}
    >
      {sorting && sortKey ? (
        <button
          type="button"
          onClick={() => sorting.setSort(sorting.sort === first ? second : first)}
          className={clsx(
            "inline-flex items-center gap-1 rounded-xs hover:text-ink",
            isNumeric && "flex-row-reverse",
            order && "text-ink",
          )}
        >
          {title}
          {order && <Arrow aria-hidden className="size-3" />}
        </button>
      ) : (
        <span className={clsx(isActions && "sr-only")}>{title}</span>
      )}
    </th>
  );
}
