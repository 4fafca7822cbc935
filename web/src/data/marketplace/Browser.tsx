import { CloudOff, Plus, RefreshCw } from "lucide-react";
import { useEffect, useState } from "react";
import { usePages } from "../../core/api/pages";
import { refresh, useWrite } from "../../core/api/queries";
import type { Value } from "../../core/api/types";
import { formats } from "../../core/i18n/formats";
import { HostWords } from "../../core/i18n/host";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { Segments } from "../../core/ui/Choice";
import { Notice, Problem } from "../../core/ui/Feedback";
import { ShowMore } from "../../core/ui/ShowMore";
import { Summary } from "./Summary";
import { text } from "./text";

type State = Value<"marketplaceState">;

const PAUSE_IN_TYPING = 200;

export function Browser({ state, onChoose }: { state: State; onChoose(id: string): void }) {
  const t = useText(text);
  const [typed, setTyped] = useState("");
  const [query, setQuery] = useState("");
  const [sort, setSort] = useState<"stars" | "updated">("stars");
  const isAddress = /github\.com[/:]/i.test(typed);
  const wanted = isAddress ? "" : typed.trim().slice(0, 200);
  useEffect(() => {
    const timer = setTimeout(setQuery, PAUSE_IN_TYPING, wanted);
    return () => clearTimeout(timer);
  }, [wanted]);
  // A shared catalog sends no events, so what was read on an earlier visit may be old.
  useEffect(() => void refresh("marketplaceList"), []);

  const pages = usePages("marketplaceList", { query, sort }, (page) =>
    page.nextCursor ? { cursor: page.nextCursor } : undefined,
  );
  const add = useWrite("marketplaceAdd");
  // An update can move a listing from one page to the next between two reads.
  const listings = new Map(pages.data?.pages.flatMap((page) => page.listings.map((each) => [each.id, each] as const)));
  function added({ listing }: Value<"marketplaceAdd">) {
    setTyped("");
    refresh("marketplaceList");
    onChoose(listing.id);
  }
  return (
    <>
      <form
        className="market-search"
        onSubmit={(event) => {
          event.preventDefault();
          if (isAddress && !add.isPending) add.mutate({ url: typed }, { onSuccess: added });
        }}
      >
        <input
          className="input"
          // biome-ignore lint/a11y/noAutofocus: the first field of a dialog, which loads after the dialog opens
          autoFocus
          autoComplete="off"
          aria-label={t.search}
          placeholder={t.search}
          value={typed}
          onChange={(event) => {
            setTyped(event.target.value);
            add.reset();
          }}
        />
        {isAddress && (
          <Button type="submit" variant="primary" icon={Plus} busy={add.isPending}>
            {t.add}
          </Button>
        )}
        {!typed.trim() && (
          <Segments<typeof sort>
            label={t.sort}
            value={sort}
            options={[
              { value: "stars", label: t.popular },
              { value: "updated", label: t.recent },
            ]}
            onChange={setSort}
          />
        )}
      </form>
      <Problem error={add.error} />
      {state.problem && (
        <Notice tone="warning" icon={CloudOff}>
          <strong>{t.notUpdated}</strong> <HostWords>{state.problem}</HostWords>
        </Notice>
      )}
      <div className="market-scroll">
        <ul className="market-list">
          {[...listings.values()].map((listing) => (
            <li key={listing.id}>
              <button type="button" onClick={() => onChoose(listing.id)}>
                <Summary listing={listing} />
              </button>
            </li>
          ))}
        </ul>
        {pages.data && !listings.size && (
          <p className="market-empty" role="status">
            {query ? t.noMatch : state.updating ? t.looking : t.none}
          </p>
        )}
        <ShowMore pages={pages} />
      </div>
      <Freshness state={state} />
    </>
  );
}

function Freshness({ state }: { state: State }) {
  const t = useText(text);
  const { recent } = useText(formats);
  const update = useWrite("marketplaceOpen");
  return (
    <div className="market-foot">
      <p className="hint grow">{t.howToList}</p>
      <span className="hint" role="status">
        {state.updating ? t.updating : state.updatedAt && t.updated(recent(state.updatedAt))}
      </span>
      {!state.shared && (
        <Button small icon={RefreshCw} busy={state.updating} onClick={() => update.mutate({ force: true })}>
          {t.refresh}
        </Button>
      )}
    </div>
  );
}
