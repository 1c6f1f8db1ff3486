import { RuleView } from "@/features/rollout/client";
import { type PageProps, requireSignIn } from "@/server/auth";

export const metadata = { title: "Rule" };

export default async function RulePage(props: PageProps & { params: Promise<{ rule: string }> }) {
  const { rule } = await props.params;
  await requireSignIn(`/policy/${rule}`, props);
  return <RuleView ruleId={rule} />;
}
