import { Monitor, Moon, Sun } from "lucide-react";
import { LANGUAGE_NAMES, type Language, language, useText } from "../../core/i18n/language";
import { Choice } from "../../core/ui/Choice";
import { useStore } from "../../core/ui/store";
import { theme } from "./preferences";
import { text } from "./text";

const LANGUAGES = Object.entries(LANGUAGE_NAMES).map(([value, label]) => ({ value: value as Language, label }));

export default function AppearanceSection() {
  const t = useText(text);
  return (
    <div className="form">
      <div className="field">
        <h3>{t.theme}</h3>
        <Choice
          label={t.theme}
          value={useStore(theme)}
          options={[
            { value: "system", label: t.system, icon: Monitor },
            { value: "light", label: t.light, icon: Sun },
            { value: "dark", label: t.dark, icon: Moon },
          ]}
          onChange={theme.set}
        />
      </div>
      <div className="field">
        <h3>{t.language}</h3>
        <Choice label={t.language} value={useStore(language)} options={LANGUAGES} onChange={language.set} />
      </div>
    </div>
  );
}
