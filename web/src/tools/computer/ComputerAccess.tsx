import type { Bot } from "../../core/api/types";
import { useText } from "../../core/i18n/language";
import { DeviceEntry } from "../gui/DeviceEntry";
import { text } from "./text";

export default function ComputerAccess({ bot }: { bot: Bot }) {
  const t = useText(text);
  return <DeviceEntry bot={bot} hand="computer" title={t.computer} hint={t.off} />;
}
