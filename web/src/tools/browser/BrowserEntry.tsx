import "./browser.css";
import { useRead } from "../../core/api/queries";
import type { Bot } from "../../core/api/types";
import { useText } from "../../core/i18n/language";
import { Loading } from "../../core/ui/Feedback";
import { DeviceEntry } from "../gui/DeviceEntry";
import { SharedTab, WholeBrowser } from "./Daily";
import { ManagedTabs } from "./ManagedTabs";
import { TargetPicker } from "./TargetPicker";
import { text } from "./text";

export default function BrowserEntry({ bot }: { bot: Bot }) {
  const t = useText(text);
  return (
    <DeviceEntry bot={bot} hand="browser" title={t.browser} hint={t.off}>
      <Contents key={bot.slug} slug={bot.slug} />
    </DeviceEntry>
  );
}

function Contents({ slug }: { slug: string }) {
  const { data, error, refetch } = useRead("browserStatus", { slug });
  if (!data) return <Loading error={error} retry={refetch} />;
  const { choice, tabs, shared } = data;
  return (
    <div className="browser-entry">
      <TargetPicker slug={slug} choice={choice} />
      {choice.target === "managed" && <ManagedTabs slug={slug} tabs={tabs} />}
      {choice.target === "tab" && <SharedTab key={shared?.level} slug={slug} shared={shared} />}
      {choice.target === "profile" && <WholeBrowser slug={slug} connected={Boolean(shared)} />}
    </div>
  );
}
