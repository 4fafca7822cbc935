import { useText } from "../core/i18n/language";
import { SeenChats } from "./Chats";
import { type Identity, type Platform, usePlatformName } from "./model";
import { Pairing } from "./Pairing";
import { PlatformSteps, Step } from "./Steps";
import { text } from "./text";

/** Every tick is something that the Host has seen happen. */
export function Guide({ identity, platform }: { identity: Identity; platform: Platform }) {
  const t = useText(text);
  const platformName = usePlatformName();
  const { progress, health, chats } = identity;
  const owner = chats.find((chat) => chat.direct && chat.access === "owner");
  const groups = chats.filter((chat) => !chat.direct);
  return (
    <ol className="list im-steps">
      <Step title={t.steps.connect} done={health.status === "connected"} />
      <PlatformSteps platform={platform} connected done={progress.received} />
      <Step title={t.steps.pair} done={progress.paired}>
        {owner ? (
          <p className="hint">{t.pairedAs(owner.name)}</p>
        ) : (
          <Pairing identity={identity} access="owner" eager />
        )}
      </Step>
      <Step title={t.steps.authorise} done={progress.authorised}>
        {groups.length > 0 && <p className="hint">{t.authorisedIn(groups.map((chat) => chat.name).join(", "))}</p>}
        <SeenChats identity={identity} />
      </Step>
      <Step title={t.steps.try} done={progress.answered}>
        <p className="hint" role="status">
          {progress.answered
            ? t.answered(platformName(platform.id, platform.name))
            : progress.received
              ? t.received
              : t.sayHello}
        </p>
      </Step>
    </ol>
  );
}
