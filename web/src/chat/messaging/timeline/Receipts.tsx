import { Check, Clock, Eye, type LucideIcon } from "lucide-react";
import { useState } from "react";
import { Avatar } from "../../../bots/identity/Avatar";
import { useRead } from "../../../core/api/queries";
import type { Message } from "../../../core/api/types";
import { useText } from "../../../core/i18n/language";
import { Dialog } from "../../../core/ui/Dialog";
import { text } from "../text";

type Receipt = NonNullable<Message["receipts"]>[number];

const MOST_FACES = 8;
const MARKS: Partial<Record<Receipt["state"], LucideIcon>> = { deferred: Clock, observed: Eye, handled: Check };

/** How far each Bot has got with a message: a row of faces, which opens the whole list. */
export function Receipts({ receipts }: { receipts: Receipt[] }) {
  const t = useText(text);
  const [open, setOpen] = useState(false);
  const bots = useRead("list", {}).data?.bots;
  const named = receipts.flatMap(({ botSlug, state }) => {
    const name = bots?.find(({ slug }) => slug === botSlug)?.displayName ?? t.deletedBot;
    return state === "revoked" ? [] : { botSlug, state, name };
  });
  const shown = named.slice(0, MOST_FACES);
  const summary = shown.map(({ name, state }) => t.receiptOf(name, t.receiptStates[state])).join("\n");
  return (
    <>
      <button
        type="button"
        className="receipts"
        aria-label={`${t.receipts}\n${summary}`}
        title={summary}
        onClick={() => setOpen(true)}
      >
        {shown.map((receipt) => (
          <Face key={receipt.botSlug} {...receipt} size={17} />
        ))}
        {named.length > MOST_FACES && `+${named.length - MOST_FACES}`}
      </button>
      {open && (
        <Dialog title={t.receipts} onClose={() => setOpen(false)}>
          <ul className="list">
            {named.map((receipt) => (
              <li key={receipt.botSlug} className="item">
                <Face {...receipt} size={32} />
                <div className="grow">
                  <strong>{t.receiptOf(receipt.name, t.receiptStates[receipt.state])}</strong>
                  <p className="hint">{t.receiptDetails[receipt.state]}</p>
                </div>
              </li>
            ))}
          </ul>
        </Dialog>
      )}
    </>
  );
}

function Face({ botSlug, state, size }: Receipt & { size: number }) {
  const Mark = MARKS[state];
  return (
    <span className="receipt" data-state={state}>
      <Avatar slug={botSlug} size={size} />
      {Mark && <Mark />}
    </span>
  );
}
