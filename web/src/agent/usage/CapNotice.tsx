import { useQuery } from "@tanstack/react-query";
import { CirclePause } from "lucide-react";
import { showDialog } from "../../app/layout/popups";
import { queryFor } from "../../core/api/queries";
import { defineText, useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { Notice } from "../../core/ui/Feedback";
import { lazy } from "../../core/ui/lazy";

const CapDialog = lazy(() => import("./CapDialog"));

const text = defineText(
  { reached: "Daily cap reached. Messages are kept until midnight, or until you raise it.", raise: "Raise the cap" },
  { reached: "已达每日上限。消息会保留到午夜，或直到你提高上限。", raise: "提高上限" },
);

/** Shown for as long as a Bot's daily spend cap holds it, with the way out. */
export function CapNotice({ slug }: { slug: string }) {
  const t = useText(text);
  const capped = useQuery({ ...queryFor("cappedBots", {}), select: ({ slugs }) => slugs.includes(slug) }).data;
  if (!capped) return null;
  const raise = (
    <Button small onClick={() => showDialog((close) => <CapDialog slug={slug} onClose={close} />)}>
      {t.raise}
    </Button>
  );
  return (
    <Notice tone="warning" icon={CirclePause} action={raise}>
      {t.reached}
    </Notice>
  );
}
