import "./bot-settings.css";
import { ArrowLeft } from "lucide-react";
import type { ReactNode } from "react";
import type { Bot } from "../../core/api/types";
import { defineText, language, useText } from "../../core/i18n/language";
import { Panel } from "../../core/ui/Section";
import { useStore } from "../../core/ui/store";
import { botSettings } from "../layout/features";
import { BOT_SETTINGS_TABS, type BotSettingsTab, botSettingsAddress, dmAddress } from "../layout/route";

const text = defineText(
  {
    title: (name: string) => `Settings of ${name}`,
    back: (name: string) => `Back to ${name}`,
    tabs: { general: "General", access: "Access", tools: "Tools", connections: "Connections" },
  },
  {
    title: (name) => `${name} 的设置`,
    back: (name) => `返回 ${name}`,
    tabs: { general: "常规", access: "权限", tools: "工具", connections: "连接" },
  },
);

export default function BotSettingsPage({ bot, tab, toggle }: { bot: Bot; tab: BotSettingsTab; toggle: ReactNode }) {
  const t = useText(text);
  const spoken = useStore(language);
  const { slug, displayName } = bot;
  return (
    <>
      <header className="bar">
        <a className="icon-button" href={dmAddress(slug)} aria-label={t.back(displayName)} title={t.back(displayName)}>
          <ArrowLeft />
        </a>
        <h1 className="grow truncate">{t.title(displayName)}</h1>
        {toggle}
      </header>
      <nav className="bot-settings-tabs" aria-label={t.title(displayName)}>
        {BOT_SETTINGS_TABS.map((each) => (
          <a key={each} href={botSettingsAddress(slug, each)} aria-current={each === tab ? "page" : undefined}>
            {t.tabs[each]}
          </a>
        ))}
      </nav>
      <div key={tab} className="bot-settings">
        {botSettings()
          .filter((entry) => entry.tab === tab)
          .map(({ title, Entry }) => (
            <Panel key={title.en} title={title[spoken]}>
              <Entry bot={bot} />
            </Panel>
          ))}
      </div>
    </>
  );
}
