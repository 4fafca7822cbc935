import "./im.css";
import { useState } from "react";
import { useBot } from "../bots/identity/useBot";
import { useRead } from "../core/api/queries";
import { useText } from "../core/i18n/language";
import { Segments } from "../core/ui/Choice";
import { Dialog } from "../core/ui/Dialog";
import { Loading } from "../core/ui/Feedback";
import { Chats } from "./Chats";
import { Connect } from "./Connect";
import { Connection } from "./Connection";
import { Guide } from "./Guide";
import { type Identity, type Platform, usePlatformName } from "./model";
import { Sends } from "./Sends";
import { text } from "./text";

const VIEWS = ["guide", "chats", "sends"] as const;

export default function AppDialog(props: { slug: string; identityId?: string; onClose(): void }) {
  const t = useText(text);
  const platformName = usePlatformName();
  const { slug, onClose } = props;
  const [identityId, setIdentityId] = useState(props.identityId);
  const name = useBot(slug)?.displayName ?? "";
  const platforms = useRead("imPlatforms", { slug });
  const overview = useRead("imOverview", { slug });
  const identity = overview.data?.identities.find(({ id }) => id === identityId);
  const platform = platforms.data?.platforms.find(({ id }) => id === identity?.platform);
  return (
    <Dialog
      shape="wide"
      title={platform ? t.botIn(name, platformName(platform.id, platform.name)) : t.connectBot(name)}
      onClose={onClose}
    >
      {identity && platform ? (
        <Manage identity={identity} platform={platform} onUnbound={onClose} />
      ) : platforms.data && !identityId ? (
        <Connect slug={slug} platforms={platforms.data.platforms} onBound={setIdentityId} />
      ) : (
        <Loading error={platforms.error ?? overview.error} retry={platforms.refetch} />
      )}
    </Dialog>
  );
}

function Manage({ identity, platform, onUnbound }: { identity: Identity; platform: Platform; onUnbound(): void }) {
  const t = useText(text);
  const [view, setView] = useState<(typeof VIEWS)[number]>(identity.progress.answered ? "chats" : "guide");
  const options = VIEWS.map((value) => ({ value, label: t.views[value] }));
  return (
    <div className="form">
      <Connection identity={identity} platform={platform} onUnbound={onUnbound} />
      <div>
        <Segments label={t.view} value={view} options={options} onChange={(next) => setView(next)} />
      </div>
      {view === "guide" && <Guide identity={identity} platform={platform} />}
      {view === "chats" && <Chats identity={identity} />}
      {view === "sends" && <Sends identity={identity} />}
    </div>
  );
}
