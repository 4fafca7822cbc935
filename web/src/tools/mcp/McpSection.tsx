import "./mcp.css";
import { CircleCheck } from "lucide-react";
import { type FormEvent, useState } from "react";
import { useRead, useWrite } from "../../core/api/queries";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { Loading, Notice, Problem } from "../../core/ui/Feedback";
import { TextAreaField } from "../../core/ui/Field";
import { ServerRow } from "./ServerRow";
import { text } from "./text";

const EXAMPLE = `{
  "mcpServers": {
    "time": { "command": "uvx", "args": ["mcp-server-time"] }
  }
}`;

export default function McpSection() {
  const t = useText(text);
  const { data, error, refetch } = useRead("mcpServers", {});
  const save = useWrite("mcpServersSave");
  const [config, setConfig] = useState("");
  if (!data) return <Loading error={error} retry={refetch} />;

  function submit(event: FormEvent) {
    event.preventDefault();
    save.mutate({ config }, { onSuccess: () => setConfig("") });
  }

  return (
    <div className="form">
      {data.servers.length === 0 ? (
        <p className="hint">{t.none}</p>
      ) : (
        <ul className="list boxed">
          {data.servers.map((server) => (
            <ServerRow key={server.name} server={server} justSaved={!!save.data?.names.includes(server.name)} />
          ))}
        </ul>
      )}
      <form className="form" onSubmit={submit}>
        <TextAreaField
          label={t.paste}
          hint={t.pasteHint}
          className="input mcp-json"
          rows={6}
          required
          verbatim
          placeholder={EXAMPLE}
          name="config"
          value={config}
          onChange={setConfig}
        />
        <Problem error={save.error} />
        {save.data && data.servers.some(({ name }) => save.data.names.includes(name)) && (
          <Notice tone="good" icon={CircleCheck}>
            {t.saved(save.data.names.join(", "))}{" "}
            {save.data.ignored.length > 0 && t.ignored(save.data.ignored.join(", "))}
          </Notice>
        )}
        <div className="actions">
          <Button type="submit" variant="primary" busy={save.isPending}>
            {t.add}
          </Button>
        </div>
      </form>
    </div>
  );
}
