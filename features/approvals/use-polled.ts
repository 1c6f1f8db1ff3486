"use client";
import { useQuery } from "@tanstack/react-query";
import { callApi } from "@/ui/api";

/** A request comes and goes with no event, so it is asked about until `isOver`. */
export function usePolled<Data>(path: string, isOver: (data: Data) => boolean = () => false) {
  return useQuery({
    queryKey: [path],
    queryFn: async ({ signal }): Promise<Data> => (await callApi(path, { signal })).json(),
    refetchInterval: ({ state: { data } }) => (data && isOver(data) ? false : 2000),
  });
}
