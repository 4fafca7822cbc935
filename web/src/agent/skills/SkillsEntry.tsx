import { HostWords } from "../../core/i18n/host";
import "./skills.css";
import { useQuery } from "@tanstack/react-query";
import { TriangleAlert } from "lucide-react";
import { useState } from "react";
import { queryFor } from "../../core/api/queries";
import type { Bot, Value } from "../../core/api/types";
import { useText } from "../../core/i18n/language";
import { CopyButton } from "../../core/ui/CopyButton";
import { Loading, Notice } from "../../core/ui/Feedback";
import { lazy } from "../../core/ui/lazy";
import { text } from "./text";

const SkillDialog = lazy(() => import("./SkillDialog"));

export type Skill = Value<"skills">["skills"][number];

export default function SkillsEntry({ bot }: { bot: Bot }) {
  const t = useText(text);
  const { slug } = bot;
  // No event tells of the Profile's folder, so it is read again on unfolding, and on coming back to the tab.
  const { data, error, refetch } = useQuery({ ...queryFor("skills", { slug }), staleTime: 0 });
  const [opened, setOpened] = useState<Skill>();
  return (
    <>
      {!data && <Loading error={error} retry={refetch} />}
      {data?.skills.length === 0 && <p className="hint">{t.none(bot.displayName)}</p>}
      <ul className="list">
        {[...(data?.skills ?? []), ...(data?.builtIn ?? [])].map((skill) => (
          <li key={skill.path}>
            <button type="button" className="skill" onClick={() => setOpened(skill)}>
              <span className="inline">
                <span className="truncate">{skill.name}</span>
                {skill.source === "profile" && <span className="tag">{t.shared}</span>}
                {skill.source === "built-in" && <span className="tag">{t.builtIn}</span>}
              </span>
              <span className="hint">{skill.description}</span>
              {!!skill.lacks?.length && <strong className="hint">{t.lacks(skill.lacks.join(", "))}</strong>}
            </button>
          </li>
        ))}
      </ul>
      {data?.skipped.map(({ path, reason }) => (
        <Notice key={path} tone="warning" icon={TriangleAlert}>
          <strong>{t.skipped(path)}</strong> <HostWords>{reason}</HostWords>
        </Notice>
      ))}
      {data && (
        <div className="inline">
          <p className="grow hint" title={data.sharedDir}>
            {t.adding}
          </p>
          <CopyButton value={data.sharedDir} label={t.copyShared} />
        </div>
      )}
      {opened && <SkillDialog slug={slug} skill={opened} onClose={() => setOpened(undefined)} />}
    </>
  );
}
