import { useMutation } from "@tanstack/react-query";
import { useText } from "../../core/i18n/language";
import { Loading, Problem } from "../../core/ui/Feedback";
import { Switch } from "../../core/ui/Switch";
import { useStore } from "../../core/ui/store";
import { pushing } from "./state";
import { canPush, subscribe, unsubscribe } from "./subscription";
import { text } from "./text";

export default function PushSection() {
  const t = useText(text);
  const isWanted = useStore(pushing);
  const turn = useMutation({
    async mutationFn(permission?: Promise<NotificationPermission>) {
      if (!permission) await unsubscribe();
      else if ((await permission) !== "granted") throw new Error(t.refused);
      else
        await subscribe(true).catch((error) => {
          throw error instanceof DOMException ? new Error(t.failed(error.message)) : error;
        });
      pushing.set(Boolean(permission));
    },
  });
  if (!canPush) return <p>{isSecureContext ? t.unsupported : t.insecure}</p>;

  return (
    <div className="form">
      <Switch
        label={t.push}
        hint={t.hint}
        checked={isWanted && Notification.permission === "granted"}
        // Safari asks only in direct answer to a tap.
        onChange={(on) => turn.isPending || turn.mutate(on ? Notification.requestPermission() : undefined)}
      />
      {turn.isPending && <Loading />}
      <Problem error={turn.error} />
    </div>
  );
}
