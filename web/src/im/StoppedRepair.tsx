import { HostWords } from "../core/i18n/host";
import { useText } from "../core/i18n/language";
import { Button } from "../core/ui/Button";
import { openChatApp } from "./open";
import { text } from "./text";

export default function StoppedRepair(props: { slug: string; identityId: string; summary: string }) {
  const t = useText(text);
  return (
    <div className="inline">
      <p className="grow">
        <HostWords>{props.summary}</HostWords>
      </p>
      <Button small onClick={() => openChatApp(props.slug, props.identityId)}>
        {t.manage}
      </Button>
    </div>
  );
}
