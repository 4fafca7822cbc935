import { Settings2 } from "lucide-react";
import { openSettings } from "../../app/settings/preferences";
import { useRead, useWrite } from "../../core/api/queries";
import type { Bot } from "../../core/api/types";
import { useText } from "../../core/i18n/language";
import { IconButton } from "../../core/ui/Button";
import { Loading, Problem } from "../../core/ui/Feedback";
import { SectionAction } from "../../core/ui/Section";
import { Switch } from "../../core/ui/Switch";
import { statusOf } from "./status";
import { text } from "./text";

export default function McpEntry({ bot: { slug } }: { bot: Bot }) {
  const t = useText(text);
  const { data, error, refetch } = useRead("mcpServers", {});
  const enable = useWrite("mcpServerEnable");
  const manage = <IconButton icon={Settings2} label={t.manage} onClick={() => openSettings.set("mcp")} />;
  return (
    <>
      <SectionAction>{manage}</SectionAction>
      {!data && <Loading error={error} retry={refetch} />}
      {data?.servers.length === 0 && <p className="hint">{t.noneToEnable}</p>}
      {data?.servers.map((server) => (
        <Switch
          key={server.name}
          label={server.name}
          hint={statusOf(server, t).label}
          checked={server.enabledFor.includes(slug)}
          onChange={(enabled) => enable.mutate({ slug, name: server.name, enabled })}
        />
      ))}
      <Problem error={enable.error} />
    </>
  );
}
