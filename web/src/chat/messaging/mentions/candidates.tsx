import { useQuery } from "@tanstack/react-query";
import { Megaphone, Slash, UserRound } from "lucide-react";
import type { ReactNode } from "react";
import { Avatar } from "../../../bots/identity/Avatar";
import { queryClient, queryFor, useRead } from "../../../core/api/queries";
import type { Value } from "../../../core/api/types";
import { useHostWords } from "../../../core/i18n/host";
import { useText } from "../../../core/i18n/language";
import { GroupAvatar } from "../../groups/GroupAvatar";
import { useHumanName } from "../authors";
import { text } from "../text";
import type { Mention, Trigger } from "./spans";

const MOST_SHOWN = 30;

export interface Candidate {
  target: Omit<Mention, "start" | "end">;
  face: ReactNode;
  /** Names may repeat, so this tells them apart. */
  detail: string;
}

/** In a Group, the members that can be mentioned, and how many of them `@All Bots` reaches. */
export interface Audience {
  members: string[];
  active: number;
}

/** Whom a trigger may mean, best first. */
export function useCandidates(
  trigger: Trigger | undefined,
  channelId: string,
  group?: Audience,
  slug = "",
): Candidate[] {
  const words = useHostWords();
  // Read again at each slash, as skills come and go.
  const enabled = trigger?.sign === "/" && slug !== "";
  const commands = useQuery({ ...queryFor("commandList", { slug }), enabled, staleTime: 0 }).data?.commands ?? [];
  const t = useText(text);
  const bots = useRead("list", {}).data?.bots ?? [];
  const you = useRead("humanIdentity", {}).data;
  const yourName = useHumanName(channelId);
  if (!trigger) return [];
  const placeIn = ({ target }: Candidate) => target.label.toLowerCase().indexOf(trigger.sought);
  if (trigger.sign === "/") {
    const offered = commands.map(({ name, description }) => ({
      target: { label: name },
      face: <Slash />,
      detail: words(description),
    }));
    // A name that is typed in full needs no completing, so Enter runs it.
    if (commands.some(({ name }) => name.toLowerCase() === trigger.sought)) return [];
    return offered.filter((candidate) => placeIn(candidate) === 0).slice(0, MOST_SHOWN);
  }
  // Not watched: every message changes this list.
  const channels = queryClient.getQueryData<Value<"channels">>(["channels", {}])?.channels ?? [];

  if (trigger.sign === "#") {
    return (
      channels
        .filter(({ id, type }) => type === "group" && id !== channelId)
        .map((channel) => ({
          target: { channelId: channel.id, label: channel.name },
          face: <GroupAvatar channel={channel} size={22} />,
          detail: t.group,
        }))
        // From the start only, so that Enter after "issue #6" sends.
        .filter((candidate) => placeIn(candidate) === 0)
        .slice(0, MOST_SHOWN)
    );
  }
  const own = channels.find(({ id }) => id === channelId)?.botSlug;
  const candidates: Candidate[] = bots
    .filter(
      ({ slug, standing }) =>
        standing !== "archived" && standing !== "cold" && (group?.members.includes(slug) ?? slug !== own),
    )
    .map(({ slug, displayName, roles, description }) => ({
      target: { botSlug: slug, label: displayName },
      face: <Avatar slug={slug} size={22} />,
      detail: [roles.join(", ") || description, !group && t.notWoken].filter(Boolean).join(" · "),
    }));
  if (group?.active) {
    candidates.push({
      target: { allBots: group.active, label: t.allBots },
      face: <Megaphone />,
      detail: t.botCount(group.active),
    });
  }
  if (group && you) {
    candidates.push({
      target: { humanId: you.humanId, label: yourName ?? you.name },
      face: <UserRound />,
      detail: t.you,
    });
  }
  return candidates
    .filter((candidate) => placeIn(candidate) >= 0)
    .sort((a, b) => placeIn(a) - placeIn(b))
    .slice(0, MOST_SHOWN);
}
