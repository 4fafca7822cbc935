import { SquareSlash, X } from "lucide-react";
import { useWrite } from "../../../core/api/queries";
import { HostWords } from "../../../core/i18n/host";
import { useText } from "../../../core/i18n/language";
import { IconButton } from "../../../core/ui/Button";
import { Notice, Problem } from "../../../core/ui/Feedback";
import { text } from "../text";
import type { Sender } from "./sender";

/** The Host decides whether text that starts with a slash is a command. */
export function useCommands(sender: Sender, slug: string | undefined) {
  const run = useWrite("commandRun");
  return {
    run,
    /** Runs what is in the composer, or has `send` send it. */
    submit(send: () => void) {
      const { body } = sender.unsent.get();
      if (run.isPending) return;
      if (!slug || !/^\s*\/[^\s/]+(\s|$)/.test(body)) {
        run.reset();
        return send();
      }
      // Unlike `onSuccess`, the promise also settles after the person has left for another page.
      run.mutateAsync({ slug, text: body }).then(
        ({ message }) => {
          const now = sender.unsent.get().body;
          // What was typed while the Host answered stays in the composer.
          const later = now.startsWith(body) ? now.slice(body.length) : now;
          if (message == null) return sender.type(later, 0);
          sender.type(message, 0);
          send();
          // A message that waits for its files is still there.
          if (later) sender.type(sender.unsent.get().body + later, 0);
        },
        () => {},
      );
    },
  };
}

export function CommandAnswer({ run }: Pick<ReturnType<typeof useCommands>, "run">) {
  const t = useText(text);
  if (!run.data?.answer) return <Problem error={run.error} />;
  return (
    <Notice
      tone="info"
      icon={SquareSlash}
      action={<IconButton icon={X} label={t.closeAnswer} onClick={() => run.reset()} />}
    >
      <div className="command-answer">
        {run.data.answer.map((line, index) => (
          <div key={index}>
            <HostWords>{line}</HostWords>
          </div>
        ))}
      </div>
    </Notice>
  );
}
