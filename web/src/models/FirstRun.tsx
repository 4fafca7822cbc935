import DefaultCap from "../agent/usage/DefaultCap";
import type { ModelSettings } from "../core/api/types";
import { LANGUAGE_NAMES, language, useText } from "../core/i18n/language";
import { Button } from "../core/ui/Button";
import logo from "../core/ui/logo.svg";
import { useStore } from "../core/ui/store";
import { ModelForm } from "./ModelForm";
import { text } from "./text";

export default function FirstRun({ settings, onSkip }: { settings: ModelSettings; onSkip(): void }) {
  const t = useText(text);
  const other = useStore(language) === "en" ? "zh-CN" : "en";
  return (
    <main className="first-run">
      <div>
        <header>
          <img src={logo} alt="" width={48} height={48} />
          <h1>{t.welcome}</h1>
          <p>{t.welcomeDetail}</p>
        </header>
        <div className="first-run-card">
          <ModelForm settings={settings} action={t.testAndContinue} />
        </div>
        <div className="first-run-card">
          <DefaultCap />
        </div>
        <footer>
          <Button variant="quiet" lang={other} onClick={() => language.set(other)}>
            {LANGUAGE_NAMES[other]}
          </Button>
          <Button variant="quiet" onClick={onSkip}>
            {t.later}
          </Button>
        </footer>
      </div>
    </main>
  );
}
