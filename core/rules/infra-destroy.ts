import { defineTable, UNKNOWN, type Options } from "../shell";
import { defineRule, findCommands } from "./define-rule";
import { hasHarmfulVerb, type Verbs } from "./verbs";

export const infraDestroy = defineRule({
  id: "infra-destroy",
  meta: {
    title: "Destroy infrastructure",
    action: "destroy infrastructure",
    why: "It deletes running infrastructure or stored data that other people may depend on.",
    instead: "Show a plan or a dry run, and let the person carry it out.",
  },
  native: {
    command: [
      "{terraform,tofu} destroy *",
      "terraform apply -destroy *",
      "pulumi destroy *",
      "cdk destroy *",
      "kubectl delete {namespace,ns} *",
      "helm uninstall *",
      "aws s3 rb *",
      "docker volume {rm,prune} *",
      "docker compose down -v *",
      "gh repo delete *",
    ],
  },
  find: (call) => findCommands(call, (command) => hasHarmfulVerb(command, findVerbs)),
});

/** Namespaces, workloads and volumes. A pod is left out: its controller starts another, so that is a restart. */
const LASTING_KINDS =
  /^(?:all|ns|namespace|project|deploy|deployment|sts|statefulset|ds|daemonset|rs|replicaset|rc|cj|cronjob|job|pvc?|persistentvolume(?:claim)?|crd|customresourcedefinition|node)s?$/;

function deletesFromCluster(verbs: string, options: Options): boolean {
  const [verb, kinds = "", ...names] = verbs.trim().toLowerCase().split(" ");
  if (verb !== "delete") return false;
  // What a manifest or a variable holds is not known, and so not known to be safe.
  if (
    options.has("-A --all-namespaces -f --filename -k --kustomize") ||
    options.isOn("--all") ||
    kinds.startsWith(UNKNOWN)
  )
    return true;
  const named = [...kinds.split(","), ...names.filter((name) => name.includes("/"))];
  return named.some((kind) => LASTING_KINDS.test(kind.split(/[./]/, 1)[0] ?? ""));
}

function removesVolumes(verbs: string, options: Options): boolean {
  if (/^(?:volume (?:rm|remove|prune)|system reset) /.test(verbs)) return true;
  if (/^(?:container |compose )?rm /.test(verbs)) return options.isOn("--volumes");
  return /^(?:system prune|compose (?:\S+ )*?down) /.test(verbs) && options.isOn("-v --volumes --volume");
}

const AWS_DELETES =
  /^(?:s3 rb|\S+ (?:terminate-(?:instances|environment|clusters|workspaces)|delete-(?:\S+-)?(?:stack|stack-set|stack-instances|bucket|instance|cluster|table|database|volume|snapshot|file-system|function|service|app|application|environment|domain|repository|vpc|load-balancer|hosted-zone|distribution|user-pool|queue|stream|nodegroup|replication-group|auto-scaling-group|rest-api|api|backup-vault))) /;

const GCLOUD_DELETES =
  /(?:^| )(?:instances|databases|clusters|node-pools|projects|buckets|disks|snapshots|services|functions|deployments|repositories|managed|networks|tables) delete /;

const AZURE_DELETES =
  /(?:^| )(?:group|vm|vmss|aks|nodepool|webapp|functionapp|containerapp|staticwebapp|app|server|flexible-server|db|database|cosmosdb|redis|account|container|share|disk|acr|keyvault|plan|resource|stack|vnet) delete |^storage blob delete-batch /;

const findVerbs = defineTable<Verbs>({
  terraform: {
    harmful: (verbs, options) =>
      /^(?:(?:run-all|run|stack run) )?destroy(?:-all)? /.test(verbs) ||
      (/^(?:(?:run-all|run) )?apply /.test(verbs) &&
        (options.isOn("-destroy --destroy") || verbs.includes(" -destroy "))),
    values: "-var -var-file -target",
  },
  pulumi: { harmful: /^(?:destroy|down|dn|stack (?:rm|remove)) /, dryRun: "--preview-only" },
  "cdk, helmfile": { harmful: /^(?:destroy|delete) / },
  "serverless, sst": { harmful: /^remove /, values: "-s --stage -r --region -c --config" },
  "sam, amplify": { harmful: /^delete / },
  azd: { harmful: /^down / },
  vagrant: { harmful: /^destroy / },
  kubectl: {
    harmful: deletesFromCluster,
    values: "-f --filename -k --kustomize -l --selector -o --grace-period --timeout --field-selector",
  },
  helm: { harmful: /^(?:uninstall|delete|del|un) / },
  "eksctl, kops, kind": { harmful: /^delete (?:clusters?|nodegroup) / },
  argocd: { harmful: /^app delete / },
  aws: {
    harmful: (verbs, options) =>
      AWS_DELETES.test(verbs) || (verbs.startsWith("s3 rm ") && options.has("--recursive")),
    dryRun: "--generate-cli-skeleton",
  },
  gcloud: {
    harmful: (verbs, options) =>
      GCLOUD_DELETES.test(verbs) || (/(?:^| )storage rm /.test(verbs) && options.has("-r -R --recursive")),
  },
  "gsutil, s3cmd": {
    harmful: (verbs, options) =>
      verbs.startsWith("rb ") || (/^(?:rm|del) /.test(verbs) && options.has("-r -R --recursive")),
  },
  bq: { harmful: /^rm / },
  rclone: { harmful: /^purge / },
  az: { harmful: AZURE_DELETES, values: "-g --resource-group -n --name" },
  "doctl, hcloud, linode-cli, scw": {
    harmful:
      /(?:^| )(?:droplet|server|linodes|cluster|databases?|db|apps?|volumes?) (?:delete|del|rm|terminate) /,
  },
  heroku: { harmful: /^(?:(?:apps|addons):(?:destroy|delete)|destroy) / },
  fly: {
    harmful:
      /^(?:(?:apps?|volumes?|vol|machines?|m|postgres|pg|mpg|redis) (?:destroy|delete|remove|rm)|destroy) /,
  },
  vercel: { harmful: /^(?:projects? )?(?:rm|remove) /, values: "-t --token -S --scope" },
  netlify: { harmful: /^sites:delete / },
  railway: { harmful: /^(?:volume |project |environment )?delete / },
  wrangler: { harmful: /^(?:d1 |r2 bucket |kv[ :]namespace |pages project )?delete / },
  "supabase, neonctl": { harmful: /^(?:projects|databases) delete / },
  "turso, pscale": { harmful: /^(?:db|database) (?:destroy|delete) / },
  firebase: { harmful: /^(?:firestore:(?:databases:)?delete|database:remove|hosting:sites:delete) / },
  docker: { harmful: removesVolumes, values: "-p --project-name --profile --env-file --file --filter" },
  "docker compose": { harmful: (verbs, options) => removesVolumes(`compose ${verbs}`, options) },
  "gh, glab": {
    harmful: (verbs, options) =>
      verbs.startsWith("repo delete ") ||
      (/^api \/?repos\/[^/]+\/[^/]+ $/.test(verbs) &&
        options.value("-X --method")?.text.toUpperCase() === "DELETE"),
    values: "-X --method",
  },
});
