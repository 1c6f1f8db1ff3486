import { notFound } from "next/navigation";
import { hasRole } from "@/core/roles";
import { type PageProps, requireSignIn } from "@/server/auth";
import { CARD } from "@/ui/card";
import { Page } from "@/ui/page";
import { EmptyState } from "@/ui/states";
import { SectionLinks } from "../section-links";
import { SECTIONS } from "../sections";

type Props = PageProps & { params: Promise<{ section: string }> };

export async function generateMetadata({ params }: Props) {
  const { section } = await params;
  return { title: SECTIONS.find(({ slug }) => slug === section)?.label };
}

export default async function SettingsSectionPage(props: Props) {
  const { section } = await props.params;
  const { role } = await requireSignIn(`/settings/${section}`, props);
  const { access, cards } = SECTIONS.find(({ slug }) => slug === section) ?? notFound();
  const offered = SECTIONS.filter((each) => hasRole(role, each.access));
  return (
    <Page title="Settings" lead="Your account, your team, and how this server works for it.">
      <SectionLinks current={section} sections={offered.map(({ slug, label }) => ({ slug, label }))} />
      {hasRole(role, access) ? (
        cards.map((Card, position) => <Card key={position} />)
      ) : (
        <div className={CARD}>
          <EmptyState title={`This section needs the ${access} role`}>Ask an admin.</EmptyState>
        </div>
      )}
    </Page>
  );
}
