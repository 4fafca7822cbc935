import type { ModelSettings } from "../core/api/types";
import { formats } from "../core/i18n/formats";
import { useText } from "../core/i18n/language";
import { text } from "./text";

/** The built-in model's download and start, while either is under way. */
export function LocalProgress({ local }: { local: ModelSettings["local"] }) {
  const t = useText(text);
  const format = useText(formats);
  const { phase, doneBytes = 0, totalBytes = 0 } = local;
  if (phase !== "downloading" && phase !== "loading") return null;
  const label = phase === "downloading" ? t.downloading : t.starting;
  const measured = phase === "downloading" && totalBytes > 0;
  return (
    <div className="local-progress">
      <div className="inline hint">
        <span className="grow">{label}</span>
        {measured && `${format.megabytes(doneBytes)} / ${format.megabytes(totalBytes)}`}
      </div>
      <progress aria-label={label} value={measured ? doneBytes / totalBytes : undefined} />
    </div>
  );
}
