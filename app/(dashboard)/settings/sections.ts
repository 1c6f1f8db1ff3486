import type { ComponentType } from "react";
import type { Role } from "@/core/roles";
import { NamesCard } from "@/features/privacy/client";
import { ConnectCard, PeopleCard, TokensCard } from "@/features/team/client";
import {
  MachineCard,
  PersonalWebhooksCard,
  PrivateHostsCard,
  TeamWebhooksCard,
} from "@/features/notifications/client";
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
  { slug: "team", label: "Team", access: "viewer", cards: [PeopleCard] },
  { slug: "tokens", label: "Tokens", access: "viewer", cards: [TokensCard, ConnectCard] },
  { slug: "privacy", label: "Privacy", access: "viewer", cards: [NamesCard] },
  {
    slug: "notifications",
    label: "Notifications",
    access: "member",
    cards: [PersonalWebhooksCard, MachineCard, TeamWebhooksCard, PrivateHostsCard],
  },
  { slug: "prices", label: "Prices", access: "viewer", cards: [PricesCard] },
];
