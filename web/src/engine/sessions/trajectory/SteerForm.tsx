import { useMutation } from "@tanstack/react-query";
import { type FormEvent, useState } from "react";
import { call } from "../../../core/api/client";
import type { Session } from "../../../core/api/types";
import { useText } from "../../../core/i18n/language";
import { Button } from "../../../core/ui/Button";
import { submitOnEnter } from "../../../core/ui/browser";
import { Problem } from "../../../core/ui/Feedback";
import { text } from "./text";

/** Text not yet sent, by Session, so that a look at the conversation does not lose it. */
const unsent = new Map<string, string>();

const newId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** Steers an Assignment directly. An Orchestrator hears from people only through a Channel, so it gets a DM. */
export function SteerForm({ session, channelId, running }: { session: Session; channelId: string; running: boolean }) {
  const t = useText(text);
  const { slug, sessionId } = session;
  const kind = session.role === "orchestrator" ? "dm" : running ? "steer" : "resume";
  // Sent again unchanged, a DM keeps its id, and so cannot arrive twice.
  const [{ body, messageId }, setDraft] = useState(() => ({ body: unsent.get(sessionId) ?? "", messageId: newId() }));
  const send = useMutation({
    async mutationFn() {
      if (kind === "dm") await call("channelSend", { channelId, body, messageId });
      else await call("assignmentSteer", { slug, sessionId, text: body });
    },
    onSuccess: () => type(""),
  });

  function type(typed: string) {
    unsent.set(sessionId, typed);
    setDraft({ body: typed, messageId: newId() });
  }

  function submit(event: FormEvent) {
    event.preventDefault();
    if (body.trim() && !send.isPending) send.mutate();
  }

  return (
    <form className="steer" onSubmit={submit}>
      <Problem error={send.error} />
      <div>
        <textarea
          className="input"
          rows={1}
          dir="auto"
          aria-label={t.steerLabel[kind]}
          placeholder={t.steerLabel[kind]}
          readOnly={send.isPending}
          value={body}
          onChange={(event) => type(event.target.value)}
          onKeyDown={submitOnEnter}
        />
        <Button type="submit" variant="primary" disabled={!body.trim()} busy={send.isPending}>
          {t.steer[kind]}
        </Button>
      </div>
      <p className="hint" role="status">
        {send.isSuccess && !body && running && t.steered}
      </p>
    </form>
  );
}
