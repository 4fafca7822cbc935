import { CapNotice } from "../../agent/usage/CapNotice";
import { dmAddress } from "../../app/layout/route";
import { FailureCard } from "../../chat/messaging/cards/FailureCard";
import { useText } from "../../core/i18n/language";
import type { Action } from "./items";
import type { Repairs } from "./repair";
import { text } from "./text";

function FailedTurn({ action: { id, at, slug, summary } }: { action: Action }) {
  return (
    <FailureCard
      card={{ kind: "failure", code: "", botSlug: slug }}
      message={{ id, at, author: { kind: "system" }, body: summary }}
      channelId=""
      newest
    />
  );
}

function Restored({ action }: { action: Action }) {
  const t = useText(text);
  return (
    <p>
      {t.restored}{" "}
      <a className="link" href={dmAddress(action.slug)}>
        {t.openBot}
      </a>
    </p>
  );
}

export const repairs: Repairs = {
  "turn-failed": FailedTurn,
  "spend-cap": ({ action }) => <CapNotice slug={action.slug} />,
  restored: Restored,
};
