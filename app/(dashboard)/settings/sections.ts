import type { ComponentType } from "react";
import type { Role } from "@/core/roles";
import { AuditLog } from "@/features/audit/client";
import {
  FormerMembersCard,
  NamesCard,
  RetentionCard,
  ScrubCard,
  YourDataCard,
} from "@/features/privacy/client";
import {
  MachineCard,
  PersonalWebhooksCard,
  PrivateHostsCard,
  TeamWebhooksCard,
} from "@/features/notifications/client";
import { AccountCards, ConnectCard, DomainsCard, PeopleCard, TokensCard } from "@/features/team/client";
import { PricesCard } from "@/features/usage/client";

interface Section {
  /** Its address is /settings/{slug}. */
  slug: string;
  label: string;
  /** The least role that may open it. */
  access: Role;
  cards: ComponentType[];
}

export const SECTIONS: Section[] = [
  { slug: "account", label: "Account", access: "viewer", cards: [AccountCards] },
  { slug: "team", label: "Team", access: "viewer", cards: [PeopleCard, DomainsCard] },
  { slug: "tokens", label: "Tokens", access: "viewer", cards: [TokensCard, ConnectCard] },
  {
    slug: "privacy",
    label: "Privacy",
    access: "viewer",
    cards: [YourDataCard, NamesCard, RetentionCard, ScrubCard, FormerMembersCard],
  },
  {
    slug: "notifications",
    label: "Notifications",
    access: "member",
    cards: [PersonalWebhooksCard, MachineCard, TeamWebhooksCard, PrivateHostsCard],
  },
  { slug: "prices", label: "Prices", access: "viewer", cards: [PricesCard] },
  { slug: "audit", label: "Audit log", access: "admin", cards: [AuditLog] },
];
