import "./workers.css";
import { Settings2 } from "lucide-react";
import { useState } from "react";
import { useRead } from "../../core/api/queries";
import { useText } from "../../core/i18n/language";
import { IconButton } from "../../core/ui/Button";
import { Loading } from "../../core/ui/Feedback";
import { ServerForm } from "./ServerForm";
import { text } from "./text";
import { WorkerList } from "./WorkerList";

export default function WorkersSection() {
  const t = useText(text);
  const { data, error, refetch } = useRead("workerSettings", {});
  const [editing, setEditing] = useState(false);
  if (!data) return <Loading error={error} retry={refetch} />;
  const { server } = data;
  if (!server || editing) return <ServerForm saved={data} onDone={() => setEditing(false)} />;
  return (
    <div className="form">
      <div className="inline">
        <div className="grow">
          <h3>{t.server}</h3>
          <p className="hint worker-facts">
            {[server.address, server.namespace, server.tls ? "TLS" : t.noTls].join(" · ")}
          </p>
        </div>
        <IconButton icon={Settings2} label={t.change} onClick={() => setEditing(true)} />
      </div>
      <WorkerList server={server} hasApiKey={data.hasApiKey} />
    </div>
  );
}
