import { useState } from "react";
import { useWrite } from "../../core/api/queries";
import { useText } from "../../core/i18n/language";
import { TextField } from "../../core/ui/Field";
import { AccountForm, type FormProps, type Provider, ProviderField } from "./AccountForm";
import { text } from "./text";

const EMPTY = { email: "", password: "", senderName: "", imapUrl: "", smtpUrl: "", username: "" };

export function MailForm({ providers, onDone }: FormProps) {
  const t = useText(text);
  const save = useWrite("mailAccountSave");
  const [typed, setTyped] = useState(EMPTY);
  // Until one is chosen, the provider follows the address.
  const [chosen, setChosen] = useState<{ provider?: Provider }>();
  const domain = typed.email.trim().toLowerCase().split("@")[1] ?? "";
  const provider = chosen ? chosen.provider : providers.find(({ domains }) => domains.includes(domain));
  const servers = provider && { imapUrl: provider.imapUrl ?? "", smtpUrl: provider.smtpUrl ?? "", username: "" };
  const supported = servers?.imapUrl !== "";
  const field = (name: keyof typeof EMPTY) => ({
    name,
    label: t[name],
    value: typed[name],
    onChange: (value: string) => setTyped({ ...typed, [name]: value }),
  });

  return (
    <AccountForm
      title={t.add.mail}
      saving={save}
      onSave={supported ? () => save.mutate({ ...typed, ...servers }, { onSuccess: onDone }) : undefined}
      onCancel={onDone}
    >
      <TextField {...field("email")} required verbatim autoFocus inputMode="email" hint={t.emailHint} />
      <ProviderField
        providers={providers}
        value={provider}
        help={provider?.mailHelp}
        onChange={(provider) => setChosen({ provider })}
      />
      {supported && <TextField {...field("password")} required type="password" hint={t.passwordHint} />}
      {supported && <TextField {...field("senderName")} />}
      {!provider && (
        <>
          <TextField {...field("imapUrl")} required verbatim placeholder="imap.example.com:993" />
          <TextField {...field("smtpUrl")} required verbatim placeholder="smtp.example.com:465" />
          <TextField {...field("username")} verbatim placeholder={typed.email} />
        </>
      )}
    </AccountForm>
  );
}
