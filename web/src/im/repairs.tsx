import { lazy } from "../core/ui/lazy";
import type { Repairs } from "../views/human_inbox/repair";

const SendRepair = lazy(() => import("./SendRepair"));
const StoppedRepair = lazy(() => import("./StoppedRepair"));

const send: Repairs[string] = ({ action }) => <SendRepair sendId={action.subject ?? ""} />;

export const repairs: Repairs = {
  "send-unknown": send,
  "send-failed": send,
  "chat-app-stopped": ({ action }) => (
    <StoppedRepair slug={action.slug} identityId={action.subject ?? ""} summary={action.summary} />
  ),
};
