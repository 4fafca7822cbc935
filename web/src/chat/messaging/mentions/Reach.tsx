import { CircleHelp, type LucideIcon, Megaphone, Pause } from "lucide-react";
import { isClosed } from "../../../bots/identity/standing";
import { useRead } from "../../../core/api/queries";
import { useText } from "../../../core/i18n/language";
import { text } from "../text";
import type { Audience } from "./candidates";
import type { Mention } from "./spans";
import type { Target } from "./typed";

/** Whom a typed name can mean. Outside a Group a mention wakes nobody, so there it is no one. */
export function useTargets(group?: Audience): Target[] {
  const t = useText(text);
  const bots = useRead("list", {}).data?.bots ?? [];
  const members = bots
    .filter((bot) => group?.members.includes(bot.slug) && !isClosed(bot))
    .map(({ slug, displayName }) => ({ botSlug: slug, label: displayName }));
  return group?.active ? [...members, { allBots: group.active, label: t.allBots }] : members;
}

/** Says what the mentions of a message being written will do, where that is not plain. */
export function Reach({ group, mentions, ambiguous }: { group: Audience; mentions: Mention[]; ambiguous: string[] }) {
  const t = useText(text);
  const bots = useRead("list", {}).data?.bots ?? [];
  const paused = bots.filter(
    ({ slug, standing }) => standing === "paused" && mentions.some((it) => it.botSlug === slug),
  );
  return (
    <>
      {mentions.some(({ allBots }) => allBots != null) && (
        <Remark icon={Megaphone}>{t.notifiesAll(group.active)}</Remark>
      )}
      {paused.map(({ slug, displayName }) => (
        <Remark key={slug} icon={Pause}>
          {t.pausedMention(displayName)}
        </Remark>
      ))}
      {ambiguous.map((name) => (
        <Remark key={name} icon={CircleHelp}>
          {t.ambiguousMention(name)}
        </Remark>
      ))}
    </>
  );
}

/** A line above the composer's field. */
export function Remark({ icon: Icon, children }: { icon: LucideIcon; children: string }) {
  return (
    <p className="composer-reply inline hint" role="status">
      <Icon /> {children}
    </p>
  );
}
