import "./operations.css";
import { useState } from "react";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { TextField } from "../../core/ui/Field";
import { text } from "./text";

/** An installed app has no address bar, and on iOS has cookies of its own. */
export default function PasteLink() {
  const t = useText(text);
  const [typed, setTyped] = useState("");
  const code = /\/login\?code=([\w-]+)/.exec(typed)?.[1];
  return (
    <form className="paste-link" action="/login">
      <TextField label={t.pasteLink} verbatim value={typed} onChange={setTyped} />
      <input type="hidden" name="code" value={code ?? ""} />
      <Button type="submit" disabled={!code}>
        {t.signIn}
      </Button>
    </form>
  );
}
