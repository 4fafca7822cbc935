import { showDialog } from "../app/layout/popups";
import { lazy } from "../core/ui/lazy";

const AppDialog = lazy(() => import("./AppDialog"));

/** Opens one of a Bot's identities, or without an id the set-up of a new one. */
export function openChatApp(slug: string, identityId?: string): void {
  showDialog((close) => <AppDialog slug={slug} identityId={identityId} onClose={close} />);
}
