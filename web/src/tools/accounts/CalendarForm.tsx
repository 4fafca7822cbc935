import { useState } from "react";
import { useWrite } from "../../core/api/queries";
import { useText } from "../../core/i18n/language";
import { Choice } from "../../core/ui/Choice";
import { TextField } from "../../core/ui/Field";
import { AccountForm, type FormProps, type Provider, ProviderField } from "./AccountForm";
import { text } from "./text";

type Way = "caldav" | "link";

export function CalendarForm({ providers, onDone }: FormProps) {
  const t = useText(text);
  const save = useWrite("calendarAccountSave");
  const [provider, setProvider] = useState<Provider>();
  const [chosenWay, setWay] = useState<Way>("caldav");
  const [name, setName] = useState("");
  const [url, setUrl] = useState("");
  const [username, setUsername] = useState("");
  const [password, setPassword] = useState("");
  const isLink = provider ? !provider.caldavUrl : chosenWay === "link";
  const account = isLink ? { name, url } : { name, url: provider?.caldavUrl ?? url, username, password };

  return (
    <AccountForm
      title={t.add.calendar}
      saving={save}
      onSave={() => save.mutate(account, { onSuccess: onDone })}
      onCancel={onDone}
    >
      <TextField
        label={t.name}
        required
        autoFocus
        placeholder={t.nameExample}
        name="name"
        value={name}
        onChange={setName}
      />
      <ProviderField
        providers={providers.filter((each) => each.calendarHelp)}
        value={provider}
        help={provider?.calendarHelp}
        onChange={setProvider}
      />
      {!provider && (
        <Choice<Way>
          label={t.way}
          value={chosenWay}
          options={[
            { value: "caldav", label: t.caldav, detail: t.caldavDetail },
            { value: "link", label: t.link, detail: t.linkDetail },
          ]}
          onChange={setWay}
        />
      )}
      {!provider?.caldavUrl && (
        <TextField
          label={isLink ? t.link : t.server}
          hint={isLink && t.passwordHint}
          required
          verbatim
          inputMode="url"
          placeholder={isLink ? "https://example.com/calendar.ics" : "https://dav.example.com"}
          name="url"
          value={url}
          onChange={setUrl}
        />
      )}
      {!isLink && (
        <>
          <TextField label={t.username} required verbatim name="username" value={username} onChange={setUsername} />
          <TextField
            label={t.password}
            hint={t.passwordHint}
            required
            type="password"
            name="password"
            value={password}
            onChange={setPassword}
          />
        </>
      )}
    </AccountForm>
  );
}
