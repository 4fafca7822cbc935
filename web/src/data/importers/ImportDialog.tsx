import "./importers.css";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { queryFor } from "../../core/api/queries";
import type { Args } from "../../core/api/types";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { Choice } from "../../core/ui/Choice";
import { Dialog } from "../../core/ui/Dialog";
import { Loading, Problem } from "../../core/ui/Feedback";
import { Field } from "../../core/ui/Field";
import { SkippedList } from "../sharing/SkippedList";
import { AgentCard } from "./AgentCard";
import { text } from "./text";

type Peer = Args<"importPreview">["peer"];

const PEERS: { value: Peer; label: string }[] = [
  { value: "openclaw", label: "OpenClaw" },
  { value: "hermes", label: "Hermes" },
  { value: "nanobot", label: "nanobot" },
];

interface Props {
  onCreated(bot: { slug: string }): void;
  onClose(): void;
}

export default function ImportDialog({ onCreated, onClose }: Props) {
  const t = useText(text);
  const [peer, setPeer] = useState<Peer>();
  return (
    <Dialog title={t.title} onClose={onClose}>
      <div className="form">
        <p className="hint">{t.about}</p>
        <Choice<Peer> label={t.app} value={peer} options={PEERS} onChange={setPeer} />
        {peer && <Found key={peer} peer={peer} onOpen={(slug) => onCreated({ slug })} />}
      </div>
    </Dialog>
  );
}

function Found({ peer, onOpen }: { peer: Peer; onOpen(slug: string): void }) {
  const t = useText(text);
  const [typed, setTyped] = useState("");
  const [folder, setFolder] = useState("");
  const { data, error, refetch } = useQuery({ ...queryFor("importPreview", { peer, folder }), gcTime: 0 });
  return (
    <>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          if (typed === folder) refetch();
          else setFolder(typed);
        }}
      >
        <Field label={t.folder}>
          {(control) => (
            <div className="inline">
              <input
                {...control}
                className="input"
                autoCapitalize="off"
                spellCheck={false}
                placeholder={(!folder && data?.folder) || `~/.${peer}`}
                value={typed}
                onChange={(event) => setTyped(event.target.value)}
              />
              <Button type="submit">{t.preview}</Button>
            </div>
          )}
        </Field>
      </form>
      <Problem error={error} />
      {!data && !error && <Loading />}
      {data?.agents.map((agent) => (
        <AgentCard key={`${data.folder} ${agent.id}`} peer={peer} folder={data.folder} agent={agent} onOpen={onOpen} />
      ))}
      {data && <SkippedList skipped={data.skipped} />}
    </>
  );
}
