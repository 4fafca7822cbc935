import { type FormEvent, type ReactNode, useState } from "react";
import { useWrite } from "../../core/api/queries";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { Problem } from "../../core/ui/Feedback";
import { TextField } from "../../core/ui/Field";
import { text } from "./text";

interface SecretFormProps {
  slug: string;
  /** What the Bot asked for, on a card. */
  asked?: { name: string; sites: string[] };
  children?: ReactNode;
}

export function SecretForm({ slug, asked, children }: SecretFormProps) {
  const t = useText(text);
  const save = useWrite("secretSet");
  const blank = { name: asked?.name ?? "", value: "", sites: asked?.sites.join(", ") ?? "" };
  const [typed, setTyped] = useState(blank);
  const field = (key: keyof typeof blank) => ({
    name: key,
    value: typed[key],
    onChange: (entered: string) => setTyped({ ...typed, [key]: entered }),
  });

  function submit(event: FormEvent) {
    event.preventDefault();
    save.mutate({ ...typed, slug, sites: typed.sites.split(/[\s,，]+/) }, { onSuccess: () => setTyped(blank) });
  }

  return (
    <form className="form" onSubmit={submit}>
      {!asked && <TextField label={t.name} required verbatim placeholder="GH_TOKEN" {...field("name")} />}
      <TextField label={asked?.name ?? t.value} hint={t.valueHint} type="password" required {...field("value")} />
      <TextField label={t.sites} hint={typed.sites.trim() ? undefined : t.clearOnly} verbatim {...field("sites")} />
      <Problem error={save.error} />
      <div className={asked ? "decision-actions" : "actions"}>
        <Button small type="submit" variant="primary" busy={save.isPending}>
          {t.save}
        </Button>
        {children}
      </div>
    </form>
  );
}
