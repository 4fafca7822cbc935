import { useMutation } from "@tanstack/react-query";
import { call } from "../../core/api/client";
import { refresh } from "../../core/api/queries";
import type { Args, Value } from "../../core/api/types";
import { HostWords } from "../../core/i18n/host";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { Problem } from "../../core/ui/Feedback";
import { SkippedList } from "../sharing/SkippedList";
import { text } from "./text";

interface Props {
  peer: Args<"importAgent">["peer"];
  folder: string;
  agent: Value<"importPreview">["agents"][number];
  onOpen(slug: string): void;
}

export function AgentCard({ peer, folder, agent, onOpen }: Props) {
  const t = useText(text);
  const importing = useMutation({
    async mutationFn() {
      const { bot } = await call("importAgent", { peer, folder, agent: agent.id });
      await refresh("list");
      return bot.slug;
    },
  });
  const slug = importing.data ?? agent.importedAs;
  const parts = [
    [t.memory, agent.memory],
    [t.skills, agent.skills],
    [t.schedules, agent.schedules.map((schedule) => schedule.title)],
  ] as const;
  return (
    <section className="import-agent" aria-label={agent.name}>
      <header className="inline">
        <h3 className="grow truncate">{agent.name}</h3>
        <span className="hint" role="status">
          {slug && (importing.data ? t.imported : t.importedBefore)}
        </span>
        <Button
          small
          variant={slug ? "plain" : "primary"}
          busy={importing.isPending}
          onClick={() => (slug ? onOpen(slug) : importing.mutate())}
        >
          {slug ? t.open : t.import}
        </Button>
      </header>
      <Problem error={importing.error} />
      <dl className="import-parts">
        {parts.map(([label, names]) => (
          <div key={label}>
            <dt className="hint">{label}</dt>
            <dd>{names.join(", ") || t.none}</dd>
          </div>
        ))}
      </dl>
      {[...new Set(agent.notes)].map((note) => (
        <p key={note} className="hint">
          <HostWords>{note}</HostWords>
        </p>
      ))}
      <SkippedList skipped={agent.skipped} />
    </section>
  );
}
