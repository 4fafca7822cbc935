import { Hourglass, Pause, Sparkles, TriangleAlert } from "lucide-react";
import { CapNotice } from "../../agent/usage/CapNotice";
import { channelAddress } from "../../app/layout/route";
import { openSettings } from "../../app/settings/preferences";
import { useChannel } from "../../chat/messaging/useChannel";
import { useRead, useWrite } from "../../core/api/queries";
import type { Bot } from "../../core/api/types";
import { HostWords } from "../../core/i18n/host";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { Notice, Problem } from "../../core/ui/Feedback";
import { useActivity, useFailureRow } from "./activity";
import { text } from "./text";
import { useTurnMessage } from "./useLiveSessions";

/** Says why a Bot will not answer now, and offers the way out. */
export function Obstacles({ bot }: { bot: Bot }) {
  const t = useText(text);
  const turn = useActivity(bot.slug)?.orchestrator;
  const models = useRead("modelSettings", {}).data;
  const resume = useWrite("resume");
  const retry = useWrite("turnRetry");
  const slow = useTurnMessage(bot.slug, turn?.code === "slow" ? turn.code : undefined);
  const noModel = turn?.code === "no-model" || (models && !models.route);
  const blocker = useTurnMessage(bot.slug, turn?.state === "blocked" && !noModel ? turn.code : undefined);
  const chooseButton = (
    <Button small variant="primary" onClick={() => openSettings.set("model")}>
      {t.chooseModel}
    </Button>
  );
  const resumeButton = (
    <Button small busy={resume.isPending} onClick={() => resume.mutate({ slug: bot.slug })}>
      {t.resume}
    </Button>
  );
  const retryButton = (
    <Button small busy={retry.isPending} onClick={() => retry.mutate({ slug: bot.slug })}>
      {t.retry}
    </Button>
  );
  return (
    <>
      {noModel && (
        <Notice tone="info" icon={Sparkles} action={chooseButton}>
          <strong>{t.noModel}</strong> {t.noModelDetail}
        </Notice>
      )}
      {blocker && (
        <Notice tone="danger" icon={TriangleAlert}>
          <HostWords>{blocker}</HostWords>
        </Notice>
      )}
      {slow && (
        <Notice tone="warning" icon={Hourglass} action={retryButton}>
          <HostWords>{slow}</HostWords>
        </Notice>
      )}
      <FailureElsewhere bot={bot} />
      <CapNotice slug={bot.slug} />
      {bot.paused && (
        <Notice tone="warning" icon={Pause} action={resumeButton}>
          <strong>{t.paused(bot.displayName)}</strong> {t.pausedDetail}
        </Notice>
      )}
      <Problem error={resume.error ?? retry.error} />
    </>
  );
}

/** Without this, the DM of a Bot that failed in a Group would say Blocked and not why. */
function FailureElsewhere({ bot }: { bot: Bot }) {
  const t = useText(text);
  const { channelId, messageId } = useFailureRow(bot.slug);
  const { channel } = useChannel(channelId);
  if (!messageId || !channel || channel.type === "dm") return null;
  const show = (
    <a className="link" href={channelAddress(channel.id, messageId)}>
      {t.show}
    </a>
  );
  return (
    <Notice tone="danger" icon={TriangleAlert} action={show}>
      {t.failedIn(bot.displayName, channel.name)}
    </Notice>
  );
}
