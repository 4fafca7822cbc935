import { LockKeyhole } from "lucide-react";
import { useRead } from "../core/api/queries";
import { useText } from "../core/i18n/language";
import { Loading, Notice } from "../core/ui/Feedback";
import { LocalProgress } from "./LocalProgress";
import { ModelForm } from "./ModelForm";
import { text } from "./text";

export default function ModelSection() {
  const t = useText(text);
  const { data: settings, error, refetch } = useRead("modelSettings", {});
  if (!settings) return <Loading error={error} retry={refetch} />;
  const { route } = settings;
  return (
    <div className="form">
      {route && (
        <p className="current-route">
          {t.current} <code>{`${route.provider}:${route.model}`}</code>
        </p>
      )}
      {settings.fromEnvironment ? (
        <>
          <Notice tone="info" icon={LockKeyhole}>
            {t.fromEnvironment}
          </Notice>
          <LocalProgress local={settings.local} />
        </>
      ) : (
        <ModelForm settings={settings} action={t.testAndSave} />
      )}
    </div>
  );
}
