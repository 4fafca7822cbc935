import { Clapperboard } from "lucide-react";
import { useRead } from "../../core/api/queries";
import { defineText, useText } from "../../core/i18n/language";
import { Notice } from "../../core/ui/Feedback";

/** The name under which `botharness demo` serves its script. Choosing a real model takes the label away. */
const SCRIPTED = "scripted-demo";

const text = defineText(
  { lead: "Demo with a scripted model.", rest: "The words are written in advance. Everything else really runs." },
  { lead: "演示：模型由脚本驱动。", rest: "台词是事先写好的（英文），其余一切都真实运行。" },
);

export function DemoBanner() {
  const t = useText(text);
  if (useRead("modelSettings", {}).data?.route?.model !== SCRIPTED) return null;
  return (
    <div className="offline-bar">
      <Notice tone="info" icon={Clapperboard}>
        <strong>{t.lead}</strong> {t.rest}
      </Notice>
    </div>
  );
}
