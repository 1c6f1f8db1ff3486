"use client";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useDebounce } from "use-debounce";
import type { PolicyRule } from "@/core/policy";
import { useFilters } from "@/features/analytics/client";
import { callApi, withParams } from "@/ui/api";
import type { Backtest, BacktestLine } from "./types";

async function* readLines(response: Response): AsyncGenerator<BacktestLine> {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let read = await reader?.read(); read && !read.done; read = await reader?.read()) {
    const lines = (rest + read.value).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) yield JSON.parse(line);
  }
}

/** Runs again shortly after the rule stops changing. `progress` goes from 0 to 1. */
export function useBacktest(repoId: number | undefined, rule: PolicyRule | undefined) {
  const url = withParams(`/repos/${repoId}/backtest`, useFilters().query);
  const typed = rule && JSON.stringify({ rule: { ...rule, stage: "log" } });
  const [body] = useDebounce(typed, 300);
  const [progress, setProgress] = useState(0);
  const query = useQuery<Backtest>({
    queryKey: [url, body],
    enabled: repoId !== undefined && body !== undefined,
    refetchOnWindowFocus: false,
    placeholderData: (previous) => previous,
    async queryFn({ signal }): Promise<Backtest> {
      setProgress(0);
      const response = await callApi(url, {
        method: "POST",
        body,
        signal,
        headers: { accept: "application/x-ndjson" },
      });
      for await (const line of readLines(response)) {
        if ("result" in line) return line.result;
        if ("error" in line) throw new Error(line.error);
        setProgress(line.progress);
      }
      throw new Error("The backtest was cut off.");
    },
  });
  return { query, progress, isBusy: query.isFetching || typed !== body };
}
