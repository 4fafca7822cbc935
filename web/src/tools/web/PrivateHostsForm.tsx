import { CircleCheck } from "lucide-react";
import { type FormEvent, useState } from "react";
import { refresh, useWrite } from "../../core/api/queries";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { Notice, Problem } from "../../core/ui/Feedback";
import { TextAreaField } from "../../core/ui/Field";
import { text } from "./text";

export function PrivateHostsForm({ saved }: { saved: string[] }) {
  const t = useText(text);
  const save = useWrite("webPrivateHostsSet");
  const [typed, setTyped] = useState<string>();

  function submit(event: FormEvent) {
    event.preventDefault();
    const hosts = typed?.split(/[\s,，]+/) ?? saved;
    save.mutate({ hosts }, { onSuccess: () => refresh("webSettings").then(() => setTyped(undefined)) });
  }

  return (
    <form className="form" onSubmit={submit}>
      <TextAreaField
        label={t.privateHosts}
        hint={t.privateHint}
        rows={3}
        verbatim
        placeholder={"localhost:3000\n192.168.1.0/24"}
        name="hosts"
        value={typed ?? saved.join("\n")}
        onChange={setTyped}
      />
      <Problem error={save.error} />
      {save.isSuccess && typed === undefined && (
        <Notice tone="good" icon={CircleCheck}>
          {t.saved}
        </Notice>
      )}
      <div className="actions">
        <Button type="submit" busy={save.isPending}>
          {t.saveHosts}
        </Button>
      </div>
    </form>
  );
}
