import { type FormEvent, useState } from "react";
import { useWrite } from "../../core/api/queries";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { Problem } from "../../core/ui/Feedback";
import { TextField } from "../../core/ui/Field";
import { text } from "./text";

export function SignIn({ name }: { name: string }) {
  const t = useText(text);
  const begin = useWrite("mcpServerSignIn");
  const finish = useWrite("mcpServerSignInFinish");
  const [address, setAddress] = useState("");

  function start() {
    finish.reset();
    begin.mutate({ name }, { onSuccess: ({ url }) => window.open(url, "_blank", "noopener,noreferrer") });
  }

  function submit(event: FormEvent) {
    event.preventDefault();
    finish.mutate({ address });
  }

  return (
    <form className="form mcp-sign-in" onSubmit={submit}>
      <div className="inline">
        <Button small variant="primary" busy={begin.isPending} onClick={start}>
          {t.signIn}
        </Button>
        {begin.data && (
          <a href={begin.data.url} target="_blank" rel="noreferrer">
            {t.openPage}
          </a>
        )}
      </div>
      {begin.data && (
        <>
          <TextField label={t.address} hint={t.addressHint} required verbatim value={address} onChange={setAddress} />
          <div className="actions">
            <Button small type="submit" busy={finish.isPending}>
              {t.finish}
            </Button>
          </div>
        </>
      )}
      <Problem error={begin.error ?? finish.error} />
    </form>
  );
}
