import { Trash2 } from "lucide-react";
import { useEffect, useState } from "react";
import { useWrite } from "../../core/api/queries";
import { HostWords } from "../../core/i18n/host";
import { useText } from "../../core/i18n/language";
import { Button, IconButton } from "../../core/ui/Button";
import { Problem } from "../../core/ui/Feedback";
import { Switch } from "../../core/ui/Switch";
import { SignIn } from "./SignIn";
import { type Server, statusOf } from "./status";
import { text } from "./text";

export function ServerRow({ server, justSaved }: { server: Server; justSaved: boolean }) {
  const t = useText(text);
  const { name, summary, problem, tools, signIn, readOnlyTools, trustsReadOnly } = server;
  const { mutate: test, ...testing } = useWrite("mcpServerTest");
  const remove = useWrite("mcpServerRemove");
  const trust = useWrite("mcpServerTrust");
  const signOut = useWrite("mcpServerSignOut");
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
        {signIn === "done" && (
          <Button small busy={signOut.isPending} onClick={() => signOut.mutate({ name })}>
            {t.signOut}
          </Button>
        )}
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
      {problem && signIn && <SignIn name={name} />}
      {!problem && !!tools?.length && (
        <details>
          <summary className="hint">{t.showTools}</summary>
          <div className="tags mcp-tools">
            {tools.map((tool) => (
              <span key={tool} className="tag">
                {tool}
                {readOnlyTools.includes(tool) && ` · ${t.readOnly}`}
              </span>
            ))}
          </div>
        </details>
      )}
      {(trustsReadOnly || (!problem && readOnlyTools.length > 0)) && (
        <Switch
          label={t.trust}
          hint={t.trustHint(readOnlyTools.length)}
          checked={trustsReadOnly}
          onChange={(readOnly) => trust.mutate({ name, readOnly })}
        />
      )}
      <Problem error={remove.error ?? trust.error ?? signOut.error ?? (problem ? null : testing.error)} />
    </li>
  );
}
