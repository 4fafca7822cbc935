import { useMutation } from "@tanstack/react-query";
import { ArrowLeft, MessageSquareWarning, Trash2 } from "lucide-react";
import { type FormEvent, useId, useState } from "react";
import { call } from "../../core/api/client";
import { useWrite } from "../../core/api/queries";
import type { Args, Schemas } from "../../core/api/types";
import { useText } from "../../core/i18n/language";
import { Button, IconButton } from "../../core/ui/Button";
import { Notice, Problem } from "../../core/ui/Feedback";
import { text } from "./text";

type Tab = Schemas["BrowserTab"];

/** Opening a page takes over, so that the Bot does not see a sign-in. */
export function AddressBar({ slug, tab }: { slug: string; tab?: Tab }) {
  const t = useText(text);
  const [typed, setTyped] = useState<string>();
  const address = typed ?? tab?.url ?? "";
  const go = useMutation({
    async mutationFn() {
      await call("handPause", { slug, hand: "browser" });
      await call("browserGo", { slug, url: address, tabId: tab?.id });
      setTyped(undefined);
    },
  });

  function submit(event: FormEvent) {
    event.preventDefault();
    go.mutate();
  }

  return (
    <div className="address-bar">
      <form className="inline" onSubmit={submit}>
        <input
          className="input grow"
          aria-label={t.address}
          placeholder="example.com"
          required
          inputMode="url"
          autoCapitalize="off"
          spellCheck={false}
          value={address}
          onChange={(event) => setTyped(event.target.value)}
        />
        <Button type="submit" busy={go.isPending}>
          {t.open}
        </Button>
      </form>
      <Problem error={go.error} />
    </div>
  );
}

export function Toolbar({ slug, tab, paused }: { slug: string; tab: Tab; paused: boolean }) {
  const t = useText(text);
  const change = useWrite("browserTab");
  const act = (action: Args<"browserTab">["action"]) => () => change.mutate({ slug, tabId: tab.id, action });
  return (
    <>
      <div className="browser-toolbar">
        <IconButton icon={ArrowLeft} label={t.back} disabled={!paused} onClick={act("back")} />
        <AddressBar key={tab.id} slug={slug} tab={tab} />
        <IconButton icon={Trash2} label={t.closeTab} disabled={!paused} onClick={act("close")} />
      </div>
      <Problem error={change.error} />
      {typeof tab.dialog === "string" && <PageDialog key={`${tab.id} ${tab.dialog}`} slug={slug} tab={tab} />}
    </>
  );
}

/** A page's `alert()`, `confirm()` or `prompt()`. */
function PageDialog({ slug, tab }: { slug: string; tab: Tab }) {
  const t = useText(text);
  const [typed, setTyped] = useState<string>();
  const { mutate, error } = useWrite("browserTab");
  const questionId = useId();
  const answer = (action: "accept" | "dismiss") =>
    mutate({ slug, tabId: tab.id, action, text: typed }, { onSuccess: () => setTyped(undefined) });

  function submit(event: FormEvent) {
    event.preventDefault();
    answer("accept");
  }

  const buttons = (
    <span className="inline">
      <Button small onClick={() => answer("dismiss")}>
        {t.cancel}
      </Button>
      <Button small type="submit">
        {t.ok}
      </Button>
    </span>
  );
  return (
    <form className="page-dialog" onSubmit={submit}>
      <Notice tone="warning" icon={MessageSquareWarning} action={buttons}>
        <p id={questionId}>{tab.dialog}</p>
        {typeof tab.suggestedText === "string" && (
          <input
            className="input"
            // biome-ignore lint/a11y/noAutofocus: the page takes no keys until it has its answer
            autoFocus
            aria-labelledby={questionId}
            value={typed ?? tab.suggestedText}
            onChange={(event) => setTyped(event.target.value)}
          />
        )}
      </Notice>
      <Problem error={error} />
    </form>
  );
}
