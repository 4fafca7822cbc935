import "./shell.css";
import { useEffect } from "react";
import { signedOut, Unreachable } from "../../core/api/client";
import { useRead } from "../../core/api/queries";
import { runStream } from "../../core/api/stream";
import { Boundary } from "../../core/ui/Boundary";
import { Loading, Spinner } from "../../core/ui/Feedback";
import { lazy } from "../../core/ui/lazy";
import { createSavedStore, useStore } from "../../core/ui/store";
import { Columns } from "./Columns";
import { banners } from "./features";
import { Crashed, HostDown, OfflineBar, Recovery, SignedOut } from "./HostStates";

const FirstRun = lazy(() => import("../../models/FirstRun"), Spinner);

const setupSkipped = createSavedStore("setupSkipped", false);

export function App() {
  const status = useRead("hostStatus", {});
  const out = useStore(signedOut);
  const recovery = status.data?.recovery;
  const live = !out && !recovery;
  useEffect(() => (live ? runStream() : undefined), [live]);

  if (out)
    return (
      <main className="whole-page">
        <SignedOut />
      </main>
    );
  if (recovery)
    return (
      <main className="whole-page">
        <Recovery {...recovery} />
      </main>
    );
  // A query without data forgets its error during each new attempt, but not the count.
  if (!status.data && status.errorUpdateCount > 0 && (!status.error || status.error instanceof Unreachable))
    return (
      <main className="whole-page">
        <HostDown />
      </main>
    );
  if (!status.data) return <Loading error={status.error} retry={status.refetch} />;
  return (
    <Boundary fallback={<Crashed />}>
      <OfflineBar />
      {banners().map((Banner, index) => (
        <Banner key={index} />
      ))}
      <SetupOrColumns />
    </Boundary>
  );
}

function SetupOrColumns() {
  const { data: settings, error, refetch } = useRead("modelSettings", {});
  const skipped = useStore(setupSkipped);
  if (!settings) return <Loading error={error} retry={refetch} />;
  if (!settings.route && !skipped) return <FirstRun settings={settings} onSkip={() => setupSkipped.set(true)} />;
  return <Columns />;
}
