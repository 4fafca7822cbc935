import { Hand, Pause, Play } from "lucide-react";
import { attempt } from "../../app/layout/popups";
import { useRead, useWrite } from "../../core/api/queries";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import type { Whose } from "./DeviceEntry";
import { text } from "./text";

export function usePaused({ slug, hand }: Whose): boolean {
  return useRead("handStatus", { slug, hand }).data?.paused ?? false;
}

/** Pause or Resume. Beside a screen that the Human can use, Pause is called `takeOver`. */
export function PauseButton({ slug, hand, takeOver }: Whose & { takeOver?: boolean }) {
  const t = useText(text);
  const paused = usePaused({ slug, hand });
  const change = useWrite(paused ? "handResume" : "handPause");
  const [icon, label] = paused ? [Play, t.resume] : takeOver ? [Hand, t.takeOver] : [Pause, t.pause];
  return (
    <Button
      small
      variant={paused || takeOver ? "primary" : "plain"}
      icon={icon}
      busy={change.isPending}
      onClick={() => attempt(() => change.mutateAsync({ slug, hand }))}
    >
      {label}
    </Button>
  );
}
