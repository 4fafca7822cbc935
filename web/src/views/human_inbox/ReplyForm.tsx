import { useMutation } from "@tanstack/react-query";
import { type FormEvent, useState } from "react";
import { newId } from "../../core/api/ids";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { submitOnEnter } from "../../core/ui/browser";
import { Problem } from "../../core/ui/Feedback";
import { text } from "./text";

interface Draft {
  body: string;
  /** The same while the text is, so that sending again after a lost answer cannot double the message. */
  id: string;
}

interface ReplyFormProps {
  draftKey: string;
  label: string;
  send(body: string, id: string): Promise<unknown>;
}

/** They outlive a change of view. */
const drafts = new Map<string, Draft>();

export function ReplyForm({ draftKey, label, send }: ReplyFormProps) {
  const t = useText(text);
  const [draft, setDraft] = useState(drafts.get(draftKey));
  const sending = useMutation({
    mutationFn: ({ body, id }: Draft) => send(body, id),
    onSuccess() {
      drafts.delete(draftKey);
      setDraft(undefined);
    },
  });

  function type(body: string) {
    drafts.set(draftKey, { body, id: newId() });
    setDraft(drafts.get(draftKey));
  }

  function submit(event: FormEvent) {
    event.preventDefault();
    if (draft?.body.trim() && !sending.isPending) sending.mutate(draft);
  }

  return (
    <>
      <form className="inbox-reply" onSubmit={submit}>
        <textarea
          className="input"
          rows={1}
          dir="auto"
          aria-label={label}
          placeholder={label}
          readOnly={sending.isPending}
          value={draft?.body ?? ""}
          onChange={(event) => type(event.target.value)}
          onKeyDown={submitOnEnter}
        />
        <Button type="submit" variant="primary" disabled={!draft?.body.trim()} busy={sending.isPending}>
          {t.send}
        </Button>
      </form>
      <Problem error={sending.error} />
    </>
  );
}
