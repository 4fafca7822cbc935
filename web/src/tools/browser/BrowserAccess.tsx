import "./browser.css";
import { useRead } from "../../core/api/queries";
import type { Bot } from "../../core/api/types";
import { useText } from "../../core/i18n/language";
import { Loading } from "../../core/ui/Feedback";
import { DeviceEntry } from "../gui/DeviceEntry";
import { TargetPicker } from "./TargetPicker";
import { text } from "./text";

export default function BrowserAccess({ bot }: { bot: Bot }) {
  const t = useText(text);
  return (
    <DeviceEntry bot={bot} hand="browser" title={t.browser} hint={t.off}>
      <Target slug={bot.slug} />
    </DeviceEntry>
  );
}

function Target({ slug }: { slug: string }) {
  const { data, error, refetch } = useRead("browserStatus", { slug });
  return data ? <TargetPicker slug={slug} choice={data.choice} /> : <Loading error={error} retry={refetch} />;
}
