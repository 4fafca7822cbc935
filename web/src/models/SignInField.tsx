import { CircleCheck, TriangleAlert } from "lucide-react";
import { useState } from "react";
import { useRead, useWrite } from "../core/api/queries";
import type { Provider } from "../core/api/types";
import { HostWords } from "../core/i18n/host";
import { useText } from "../core/i18n/language";
import { Button } from "../core/ui/Button";
import { CopyButton } from "../core/ui/CopyButton";
import { Notice, Problem } from "../core/ui/Feedback";
import { TextField } from "../core/ui/Field";
import { text } from "./text";

/** Shows the code to enter on the vendor's page, and then that the sign-in worked. */
export function SignInField({ provider }: { provider: Provider }) {
  const t = useText(text);
  const begin = useWrite("modelSignIn");
  const latest = useRead("modelSignInStatus", {}).data?.signIn;
  const signIn = latest?.provider === provider.id ? latest : undefined;
  const [clientId, setClientId] = useState("");
  return (
    <>
      {provider.id === "github-copilot" && (
        <TextField label={t.clientId} hint={t.clientIdHint} verbatim value={clientId} onChange={setClientId} />
      )}
      <div className="inline">
        <Button busy={begin.isPending} onClick={() => begin.mutate({ provider: provider.id, clientId })}>
          {provider.hasKey ? t.signInAgain : t.signIn(provider.name)}
        </Button>
      </div>
      {signIn?.waiting && (
        <div role="status">
          <p>
            {t.enterCode}{" "}
            <a href={signIn.url} target="_blank" rel="noreferrer">
              {signIn.url}
            </a>
          </p>
          <div className="inline">
            <strong>{signIn.code}</strong>
            <CopyButton value={signIn.code} label={t.copyCode} />
          </div>
        </div>
      )}
      {signIn?.problem && (
        <Notice tone="warning" icon={TriangleAlert}>
          <HostWords>{signIn.problem}</HostWords>
        </Notice>
      )}
      {provider.hasKey && !signIn?.waiting && !signIn?.problem && (
        <Notice tone="good" icon={CircleCheck}>
          {t.signedIn}
        </Notice>
      )}
      <Problem error={begin.error} />
    </>
  );
}
