import "./sharing.css";
import { HostWords } from "../../core/i18n/host";
import { useText } from "../../core/i18n/language";
import { text } from "./text";
import type { Skipped } from "./transfer";

export function SkippedList({ skipped, open }: { skipped: Skipped[]; open?: boolean }) {
  const t = useText(text);
  if (skipped.length === 0) return null;
  return (
    <details className="skipped" open={open}>
      <summary>{t.skipped(skipped.length)}</summary>
      <dl>
        {[...new Set(skipped.map((each) => each.why))].map((why) => (
          <div key={why}>
            <dt>{skipped.flatMap((each) => (each.why === why ? each.what : [])).join(", ")}</dt>
            <dd className="hint">
              <HostWords>{why}</HostWords>
            </dd>
          </div>
        ))}
      </dl>
    </details>
  );
}
