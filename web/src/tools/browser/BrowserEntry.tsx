import "./browser.css";
import { useRead } from "../../core/api/queries";
import { Loading } from "../../core/ui/Feedback";
import { SharedTab, WholeBrowser } from "./Daily";
import { ManagedTabs } from "./ManagedTabs";

export default function BrowserEntry({ slug }: { slug: string }) {
  const { data, error, refetch } = useRead("browserStatus", { slug });
  if (!data) return <Loading error={error} retry={refetch} />;
  const { choice, tabs, shared } = data;
  return (
    <div className="browser-entry">
      {choice.target === "managed" && <ManagedTabs slug={slug} tabs={tabs} />}
      {choice.target === "tab" && <SharedTab key={shared?.level} slug={slug} shared={shared} />}
      {choice.target === "profile" && <WholeBrowser slug={slug} connected={Boolean(shared)} />}
    </div>
  );
}
