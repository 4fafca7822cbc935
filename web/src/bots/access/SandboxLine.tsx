import { ShieldAlert, ShieldCheck } from "lucide-react";
import { useRead } from "../../core/api/queries";
import { useText } from "../../core/i18n/language";
import { Notice, Problem } from "../../core/ui/Feedback";
import { text } from "./text";

const NAMES = { bubblewrap: "bubblewrap", landlock: "Landlock", seatbelt: "Seatbelt" };

export function SandboxLine() {
  const t = useText(text);
  const { data, error, refetch } = useRead("sandboxStatus", {});
  if (!data) return <Problem error={error} retry={refetch} />;
  if (data.name === "none") {
    return (
      <Notice tone="warning" icon={ShieldAlert}>
        {t.noSandbox} <code>botharness doctor</code>
      </Notice>
    );
  }
  return (
    <p className="sandbox hint">
      <ShieldCheck />
      {t.sandboxed(NAMES[data.name])}
    </p>
  );
}
