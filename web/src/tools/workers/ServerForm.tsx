import { type FormEvent, useState } from "react";
import { useWrite } from "../../core/api/queries";
import type { Value } from "../../core/api/types";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { Problem } from "../../core/ui/Feedback";
import { TextAreaField, TextField } from "../../core/ui/Field";
import { Switch } from "../../core/ui/Switch";
import { text } from "./text";

const LOOPBACK = /^\s*(http:\/\/)?(localhost|127(\.\d+){3}|\[::1\])(:\d*)?\/?\s*$/i;

export function ServerForm({ saved, onDone }: { saved: Value<"workerSettings">; onDone(): void }) {
  const t = useText(text);
  const { server } = saved;
  const save = useWrite("workerServerSet");
  const clear = useWrite("workerServerClear");
  const [typed, setTyped] = useState({
    address: server?.address ?? "",
    namespace: server?.namespace ?? "default",
    apiKey: "",
    caCertificate: server?.caCertificate ?? "",
    clientCertificate: server?.clientCertificate ?? "",
    clientKey: "",
  });
  const [chosenTls, setChosenTls] = useState<boolean>();
  const current = server?.address === typed.address.trim() ? server : undefined;
  const tls = chosenTls ?? current?.tls ?? !LOOPBACK.test(typed.address);

  function bound(name: keyof typeof typed) {
    return {
      name,
      verbatim: true,
      value: typed[name],
      onChange: (value: string) => setTyped({ ...typed, [name]: value }),
    };
  }

  function submit(event: FormEvent) {
    event.preventDefault();
    const { address, namespace, apiKey, clientKey, ...certificates } = typed;
    const keys = { apiKey: apiKey || undefined, clientKey: clientKey || undefined };
    const secured = tls ? { ...certificates, ...keys } : { apiKey: "" };
    save.mutate(
      { address, namespace, tls, patienceSeconds: server?.patienceSeconds, ...secured },
      { onSuccess: onDone },
    );
  }

  return (
    <form className="form" onSubmit={submit}>
      <p className="hint">{t.about}</p>
      <TextField
        label={t.address}
        hint={t.trust}
        {...bound("address")}
        required
        placeholder="temporal.example.com:7233"
      />
      <TextField label={t.namespace} {...bound("namespace")} />
      <Switch label={t.tls} hint={tls ? undefined : t.inTheClear} checked={tls} onChange={setChosenTls} />
      {tls && (
        <>
          <TextField
            label={t.apiKey}
            hint={current && saved.hasApiKey ? t.keySaved : t.keyHint}
            {...bound("apiKey")}
            type="password"
          />
          <details className="worker-certificates">
            <summary>{t.certificates}</summary>
            <div className="form">
              <TextAreaField label={t.ca} hint={t.caHint} {...bound("caCertificate")} rows={3} />
              <TextAreaField label={t.clientCertificate} {...bound("clientCertificate")} rows={3} />
              <TextAreaField
                label={t.clientKey}
                hint={current?.clientCertificate ? t.keySaved : t.keyHint}
                {...bound("clientKey")}
                rows={3}
              />
            </div>
          </details>
        </>
      )}
      <Problem error={save.error ?? clear.error} />
      <div className="actions">
        {server && (
          <>
            <Button busy={clear.isPending} onClick={() => clear.mutate({}, { onSuccess: onDone })}>
              {t.disconnect}
            </Button>
            <Button onClick={onDone}>{t.cancel}</Button>
          </>
        )}
        <Button type="submit" variant="primary" busy={save.isPending}>
          {t.connect}
        </Button>
      </div>
    </form>
  );
}
