import { useState } from "react";
import { useRead } from "../../core/api/queries";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { Loading } from "../../core/ui/Feedback";
import { AccountRow } from "./AccountRow";
import { CalendarForm } from "./CalendarForm";
import { MailForm } from "./MailForm";
import { text } from "./text";

const FORMS = { mail: MailForm, calendar: CalendarForm };

export default function AccountsSection() {
  const t = useText(text);
  const { data, error, refetch } = useRead("accounts", {});
  const known = useRead("accountProviders", {});
  const [adding, setAdding] = useState<keyof typeof FORMS>();
  if (!data) return <Loading error={error} retry={refetch} />;
  if (!known.data) return <Loading error={known.error} retry={known.refetch} />;

  const Form = adding && FORMS[adding];
  if (Form) return <Form providers={known.data.providers} onDone={() => setAdding(undefined)} />;
  return (
    <div className="form">
      <p className="hint">{t.about}</p>
      {data.accounts.length > 0 && (
        <ul className="list boxed">
          {data.accounts.map((account) => (
            <AccountRow key={account.id} account={account} />
          ))}
        </ul>
      )}
      <div className="actions">
        {(Object.keys(FORMS) as (keyof typeof FORMS)[]).map((kind) => (
          <Button key={kind} onClick={() => setAdding(kind)}>
            {t.add[kind]}
          </Button>
        ))}
      </div>
    </div>
  );
}
