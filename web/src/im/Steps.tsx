import { Check, ExternalLink } from "lucide-react";
import type { ReactNode } from "react";
import { RichText } from "../chat/messaging/markdown/RichText";
import { useText } from "../core/i18n/language";
import { CopyButton } from "../core/ui/CopyButton";
import { type Platform, usePlatformName, useWords } from "./model";
import { text } from "./text";

export function Step({ title, done, children }: { title: string; done?: boolean; children?: ReactNode }) {
  const t = useText(text);
  return (
    <li data-done={done} aria-label={title}>
      <span className="im-mark">{done && <Check role="img" aria-hidden={false} aria-label={t.done} />}</span>
      <div className="grow">
        <h3>{title}</h3>
        {children}
      </div>
    </li>
  );
}

export function Outward({ href, children }: { href: string; children: ReactNode }) {
  return (
    <a className="link im-outward" href={href} target="_blank" rel="noreferrer">
      {children}
      <ExternalLink />
    </a>
  );
}

/** What is done on the platform's side, before or after the credentials are entered. */
export function PlatformSteps({
  platform,
  connected,
  done,
}: {
  platform: Platform;
  connected: boolean;
  done?: boolean;
}) {
  const t = useText(text);
  const platformName = usePlatformName();
  const words = useWords();
  return platform.steps
    .filter((step) => (step.when === "after-connecting") === connected)
    .map(({ title, body, link, paste }) => (
      <Step key={title.en} title={words(title)} done={done}>
        <RichText source={words(body)} />
        {link && <Outward href={link}>{t.open(platformName(platform.id, platform.name))}</Outward>}
        {paste && (
          <details>
            <summary className="hint">{t.showPaste}</summary>
            <div className="code-line im-paste">
              <code>{paste}</code>
              <CopyButton value={paste} label={t.copy} />
            </div>
          </details>
        )}
      </Step>
    ));
}
