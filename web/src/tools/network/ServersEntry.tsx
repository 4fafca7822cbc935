import { CircleStop, Server } from "lucide-react";
import { useRead, useWrite } from "../../core/api/queries";
import type { Bot } from "../../core/api/types";
import { useText } from "../../core/i18n/language";
import { IconButton } from "../../core/ui/Button";
import { Problem } from "../../core/ui/Feedback";
import { Section } from "../../core/ui/Section";
import { text } from "./text";

/** Absent until the Bot runs one. */
export function ServersEntry({ bot: { slug } }: { bot: Bot }) {
  const t = useText(text);
  const { data } = useRead("servers", { slug });
  const stop = useWrite("serverStop");
  if (!data?.servers.length) return null;
  return (
    <Section title={t.servers}>
      <ul className="list">
        {data.servers.map(({ jobId, command, link }) => (
          <li key={jobId} className="item rule">
            <Server />
            <a className="grow link" href={link} target="_blank" rel="noreferrer">
              {command}
            </a>
            <IconButton icon={CircleStop} label={t.stop} onClick={() => stop.mutate({ slug, jobId })} />
          </li>
        ))}
      </ul>
      <Problem error={stop.error} />
    </Section>
  );
}
