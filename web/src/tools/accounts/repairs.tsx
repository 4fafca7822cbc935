import { lazy } from "../../core/ui/lazy";
import type { Repairs } from "../../views/human_inbox/repair";

const MailSends = lazy(() => import("./MailSends"));

export const repairs: Repairs = {
  "mail-unsent": ({ action }) => <MailSends slug={action.slug} only={action.subject ?? ""} />,
};
