import Link from "next/link";
import { buttonClass } from "@/ui/button";
import { SoloPage } from "@/ui/solo-page";

export default function NotFound() {
  return (
    <SoloPage title="There is no such page" lead="Check the address, or start from the overview.">
      <Link href="/" className={buttonClass({ size: "large" })}>
        Open the overview
      </Link>
    </SoloPage>
  );
}
