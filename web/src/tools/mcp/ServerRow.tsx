import { Trash2 } from "lucide-react";
import { useEffect, useState } from "react";
import { useWrite } from "../../core/api/queries";
import { HostWords } from "../../core/i18n/host";
import { useText } from "../../core/i18n/language";
import { Button, IconButton } from "../../core/ui/Button";
import { Problem } from "../../core/ui/Feedback";
import { type Server, statusOf } from "./status";
import { text } from "./text";

export function ServerRow({ server, justSaved }: { server: Server; justSaved: boolean }) {
  const t = useText(text);
  const { name, summary, problem, tools } = server;
  const { mutate: test, ...testing } = useWrite("mcpServerTest");
  const remove = useWrite("mcpServerRemove");
  const [confirming, setConfirming] = useState(false);
  const status = testing.isPending ? { tone: "info", label: t.testing } : statusOf(server, t);

  useEffect(() => {
    if (justSaved) test({ name });
  }, [justSaved, name, test]);

  return (
    <li aria-label={name}>
      <div className="inline">
        <strong className="truncate">{name}</strong>
        <span className="grow mcp-status" data-tone={status.tone} role="status">
          {testing.isSuccess && !problem && `${t.works} `}
          {status.label}
        </span>
        <Button small busy={testing.isPending} onClick={() => test({ name })}>
          {t.test}
        </Button>
        <IconButton
          icon={Trash2}
          label={t.removeNamed(name)}
          aria-expanded={confirming}
          onClick={() => setConfirming(!confirming)}
        />
      </div>
      {confirming && (
        <div className="actions mcp-confirm">
          <p>{t.removeWarning}</p>
          <Button small onClick={() => setConfirming(false)}>
            {t.keep}
          </Button>
          <Button small variant="danger" busy={remove.isPending} onClick={() => remove.mutate({ name })}>
            {t.remove}
          </Button>
        </div>
      )}
      <code className="hint">{summary}</code>
      {problem && (
        <pre className="mcp-problem">
          <HostWords>{problem}</HostWords>
        </pre>
      )}
      {!problem && !!tools?.length && (
        <details>
          <summary className="hint">{t.showTools}</summary>
          <div className="tags mcp-tools">
            {tools.map((tool) => (
              <span key={tool} className="tag">
                {tool}
              </span>
            ))}
          </div>
        </details>
      )}
      <Problem error={remove.error ?? (problem ? null : testing.error)} />
    </li>
  );
}
