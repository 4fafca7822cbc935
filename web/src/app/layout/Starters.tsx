import "./starters.css";
import { Brain, CalendarClock, Compass, FolderPlus, Globe, MessagesSquare } from "lucide-react";
import { useRead } from "../../core/api/queries";
import type { Bot } from "../../core/api/types";
import { defineText, useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { Notice } from "../../core/ui/Feedback";
import { lazy } from "../../core/ui/lazy";
import { openChatApp } from "../../im/open";
import { showDialog } from "./popups";

const FolderPicker = lazy(() => import("../../bots/access/FolderPicker"));

const text = defineText(
  {
    title: "Things to try",
    tour: "What can you do for me?",
    remember: "Remember that I prefer short answers.",
    remind: "Remind me in 10 minutes to stretch.",
    search: "Search the web for today’s science news, and give me three headlines.",
    noFolder: (name: string) => `To let ${name} work on your files, give it a folder.`,
    grant: "Grant a folder",
    noChatApp: (name: string) => `To reach ${name} from your phone, add it to a chat app.`,
    connect: "Connect a chat app",
  },
  {
    title: "可以试试",
    tour: "你能帮我做什么？",
    remember: "记住，我喜欢简短的回答。",
    remind: "10 分钟后提醒我起来活动一下。",
    search: "上网搜一下今天的科学新闻，给我三条标题。",
    noFolder: (name) => `想让 ${name} 处理你的文件，请给它一个文件夹。`,
    grant: "授权文件夹",
    noChatApp: (name) => `想在手机上找到 ${name}，请把它接入聊天应用。`,
    connect: "连接聊天应用",
  },
);

const IDEAS = [
  ["tour", Compass],
  ["remember", Brain],
  ["remind", CalendarClock],
  ["search", Globe],
] as const;

/** What an empty DM offers. Each idea works without any set-up. */
export default function Starters({ bot, onPick }: { bot: Bot; onPick(words: string): void }) {
  const t = useText(text);
  return (
    <section className="starters" aria-label={t.title}>
      <div className="starters-ideas">
        {IDEAS.map(([idea, Icon]) => (
          <button key={idea} type="button" onClick={() => onPick(t[idea])}>
            <Icon />
            {t[idea]}
          </button>
        ))}
      </div>
      <NextStep bot={bot} />
    </section>
  );
}

/** The first thing that the Bot still lacks. A missing model comes before all, and has its own notice. */
function NextStep({ bot }: { bot: Bot }) {
  const t = useText(text);
  const { slug, displayName } = bot;
  const hasModel = useRead("modelSettings", {}).data?.route;
  const grants = useRead("grants", { slug }).data?.grants;
  const chatApps = useRead("imOverview", { slug }).data?.identities;
  if (!hasModel || !grants || !chatApps) return null;
  if (grants.length === 0) {
    const pick = () => showDialog((close) => <FolderPicker bot={bot} onClose={close} />);
    return (
      <Notice
        tone="info"
        icon={FolderPlus}
        action={
          <Button small onClick={pick}>
            {t.grant}
          </Button>
        }
      >
        {t.noFolder(displayName)}
      </Notice>
    );
  }
  return (
    chatApps.length === 0 && (
      <Notice
        tone="info"
        icon={MessagesSquare}
        action={
          <Button small onClick={() => openChatApp(slug)}>
            {t.connect}
          </Button>
        }
      >
        {t.noChatApp(displayName)}
      </Notice>
    )
  );
}
