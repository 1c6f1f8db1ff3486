import { Download } from "lucide-react";
import { type Params, withParams } from "@/ui/api";
import { buttonClass } from "@/ui/button";

/** The address holds the browser's time zone, so it is left out until the browser has loaded the list. */
export function CsvLink({ path, params, isReady }: { path: string; params: Params; isReady: boolean }) {
  return (
    <a
      download
      href={isReady ? withParams(`/api/v1${path}`, { ...params, format: "csv" }) : undefined}
      className={buttonClass()}
    >
      <Download /> CSV
    </a>
  );
}
