import "./deletion.css";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type FormEvent, useState } from "react";
import { queryFor, useWrite } from "../../core/api/queries";
import type { Schemas } from "../../core/api/types";
import { formats } from "../../core/i18n/formats";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { Dialog, DialogActions } from "../../core/ui/Dialog";
import { Loading, Problem } from "../../core/ui/Feedback";
import { Field } from "../../core/ui/Field";
import { Copies, Facts, Tick } from "./Report";
import { text } from "./text";

interface Props {
  channel?: { id: string };
  /** Without it, all of the Channel's. */
  messageId?: string;
  onClose(): void;
}

export default function PurgeDialog({ channel, messageId, onClose }: Props) {
  const t = useText(text);
  const format = useText(formats);
  // Where the Human differs from the report: true to erase a phrase, false to spare it.
  const [choices, setChoices] = useState(new Map<string, boolean>());
  const [typed, setTyped] = useState("");
  const [understood, setUnderstood] = useState(false);
  const chosen = (erased: boolean) => [...choices].flatMap(([phrase, each]) => (each === erased ? phrase : []));
  const args = {
    channelId: channel?.id ?? "",
    messageIds: messageId ? [messageId] : undefined,
    erase: chosen(true),
    spare: chosen(false),
  };
  const purge = useWrite("channelPurgeConfirm");
  const { data, error, refetch, isFetching } = useQuery({
    ...queryFor("channelPurgePreview", args),
    gcTime: 0,
    staleTime: 0,
    refetchOnWindowFocus: false,
    enabled: !purge.isPending && !purge.isSuccess,
    placeholderData: keepPreviousData,
  });
  const choose = (phrase: string, erased: boolean) => setChoices(new Map(choices).set(phrase, erased));

  function add(event: FormEvent) {
    event.preventDefault();
    choose(typed.trim(), true);
    setTyped("");
  }

  const unseen = chosen(true).filter((phrase) => !data?.quotes.some((quote) => quote.text === phrase));
  const quotes = [
    ...(data?.quotes ?? []),
    ...unseen.map((phrase) => ({ text: phrase, places: [] as Schemas["QuotedIn"][], erased: true })),
  ];
  return (
    <Dialog title={messageId ? t.purgeOne : t.purgeAll} onClose={onClose}>
      {data ? (
        <div className="form" aria-busy={isFetching}>
          <Facts
            title={t.goes}
            lines={[
              t.messageText(data.messages),
              data.attachments.length > 0 && t.attachmentNames(data.attachments),
              ...data.logs.flatMap(({ bot, entries, isWorking, assignments, cards, folderChanges }) => [
                entries && t.log(bot.displayName, format.full(data.since), format.count(entries)),
                isWorking && t.stopsWork(bot.displayName),
                ...assignments.map((purpose) => t.stopsAssignment(bot.displayName, purpose)),
                cards && t.cancelsCards(bot.displayName, cards),
                folderChanges && t.dropsUndo(bot.displayName, folderChanges),
              ]),
              data.oldDatabases.length > 0 && t.oldDatabases(data.oldDatabases),
            ]}
          />
          {quotes.length > 0 && (
            <fieldset className="facts quotes">
              <legend>{t.quotesTitle}</legend>
              {quotes.map((quote) => (
                <Tick
                  key={quote.text}
                  checked={choices.get(quote.text) ?? quote.erased}
                  onChange={(erased) => choose(quote.text, erased)}
                >
                  <q className="clamp">{quote.text}</q>
                  <span className="hint">
                    {t.places(quote.places.map(({ table, count, names }) => t.place(table, count, names)))}
                    {!quote.erased && !choices.has(quote.text) && ` ${t.independent}`}
                    {quote.erased && quote.places.some(({ table }) => table === "schedules") && ` ${t.turnsOff}`}
                  </span>
                </Tick>
              ))}
              {data.quoteCount > data.quotes.length && (
                <p className="hint">{t.moreQuotes(data.quoteCount - data.quotes.length)}</p>
              )}
            </fieldset>
          )}
          <form onSubmit={add}>
            <Field label={t.more} hint={t.moreHint}>
              {(control) => (
                <div className="inline">
                  <input
                    {...control}
                    className="input grow"
                    autoComplete="off"
                    spellCheck={false}
                    value={typed}
                    onChange={(event) => setTyped(event.target.value)}
                  />
                  <Button type="submit" disabled={[...typed.trim()].length < 4}>
                    {t.add}
                  </Button>
                </div>
              )}
            </Field>
          </form>
          <Copies copies={data.copies} />
          <Tick checked={understood} onChange={setUnderstood}>
            {t.understood}
          </Tick>
          <Problem error={purge.error} />
          <DialogActions>
            <Button
              variant="danger"
              // Text that was typed and not added would stay, against the Human's belief.
              disabled={!understood || isFetching || typed.trim() !== ""}
              busy={purge.isPending}
              onClick={() =>
                purge.mutate(
                  { ...args, token: data.token },
                  { onSuccess: onClose, onError: () => setUnderstood(false) },
                )
              }
            >
              {t.purge}
            </Button>
          </DialogActions>
        </div>
      ) : (
        <Loading error={error} retry={refetch} />
      )}
    </Dialog>
  );
}
