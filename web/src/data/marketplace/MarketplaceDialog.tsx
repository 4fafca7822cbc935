import "./marketplace.css";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { call } from "../../core/api/client";
import { queryFor } from "../../core/api/queries";
import { useText } from "../../core/i18n/language";
import { Dialog } from "../../core/ui/Dialog";
import { Loading } from "../../core/ui/Feedback";
import { Browser } from "./Browser";
import { Detail } from "./Detail";
import { text } from "./text";

interface Props {
  onCreated(bot: { slug: string }): void;
  onClose(): void;
}

export default function MarketplaceDialog({ onCreated, onClose }: Props) {
  const t = useText(text);
  // Under the key of the state, so that each change reads it again; only the first read may start an update.
  const state = useQuery({
    queryKey: queryFor("marketplaceState", {}).queryKey,
    queryFn: ({ client, queryKey }) => call(client.getQueryData(queryKey) ? "marketplaceState" : "marketplaceOpen", {}),
    gcTime: 0,
  });
  const [chosen, setChosen] = useState<{ id: string; opener: Element | null }>();
  function back() {
    setChosen(undefined);
    requestAnimationFrame(() => chosen?.opener instanceof HTMLElement && chosen.opener.focus());
  }
  return (
    <Dialog title={t.marketplace} shape="wide" onClose={onClose}>
      {state.data ? (
        <>
          <div className="market" hidden={Boolean(chosen)}>
            <Browser state={state.data} onChoose={(id) => setChosen({ id, opener: document.activeElement })} />
          </div>
          {chosen && <Detail id={chosen.id} shared={state.data.shared} onBack={back} onCreated={onCreated} />}
        </>
      ) : (
        <Loading error={state.error} retry={state.refetch} />
      )}
    </Dialog>
  );
}
