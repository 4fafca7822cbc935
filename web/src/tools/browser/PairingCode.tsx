import { useText } from "../../core/i18n/language";
import { CopyButton } from "../../core/ui/CopyButton";
import { text } from "./text";

/** With the address at which this browser reaches the Host, so that there is one thing to paste. */
export function PairingCode({ code }: { code: string }) {
  const t = useText(text);
  const whole = `${location.origin}#${code}`;
  return (
    <>
      <p className="hint" role="status">
        {t.pasteCode}
      </p>
      <div className="code-line">
        <code>{whole}</code>
        <CopyButton value={whole} label={t.copyCode} />
      </div>
    </>
  );
}
