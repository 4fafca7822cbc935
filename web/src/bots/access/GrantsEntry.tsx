import "./access.css";
import { useQuery } from "@tanstack/react-query";
import { Folder, FolderX, Plus, Server, X } from "lucide-react";
import { useState } from "react";
import { FileMenu } from "../../chat/attachments/FileMenu";
import { queryFor, useWrite } from "../../core/api/queries";
import type { Bot, Grant } from "../../core/api/types";
import { useText } from "../../core/i18n/language";
import { IconButton } from "../../core/ui/Button";
import { Loading, Notice, Problem } from "../../core/ui/Feedback";
import { lazy } from "../../core/ui/lazy";
import { SectionAction } from "../../core/ui/Section";
import { Switch } from "../../core/ui/Switch";
import { FullAccess } from "./FullAccess";
import { SandboxLine } from "./SandboxLine";
import { siteOf } from "./site";
import { text } from "./text";

const FolderPicker = lazy(() => import("./FolderPicker"));

export default function GrantsEntry({ bot }: { bot: Bot }) {
  const t = useText(text);
  // No event tells that a folder has gone, so it is read again on opening, and on coming back to the tab.
  const { data, error, refetch } = useQuery({ ...queryFor("grants", { slug: bot.slug }), staleTime: 0 });
  const [picking, setPicking] = useState(false);
  return (
    <>
      <SectionAction>
        <IconButton icon={Plus} label={t.grant} onClick={() => setPicking(true)} />
      </SectionAction>
      {!data && <Loading error={error} retry={refetch} />}
      {data?.grants.length === 0 && <p className="hint">{t.none(bot.displayName)}</p>}
      <ul className="list">
        {data?.grants.map((grant) => (
          <GrantRow key={grant.id} bot={bot} grant={grant} missing={data.missing?.includes(grant.id)} />
        ))}
      </ul>
      <div className="confinement">
        <SandboxLine />
        <FullAccess bot={bot} />
      </div>
      {picking && <FolderPicker bot={bot} onClose={() => setPicking(false)} />}
    </>
  );
}

function GrantRow({ bot, grant, missing }: { bot: Bot; grant: Grant; missing?: boolean }) {
  const t = useText(text);
  const revoke = useWrite("grantRevoke");
  const setWrite = useWrite("grantWriteSet");
  const which = { slug: bot.slug, grantId: grant.id };
  const site = siteOf(grant.path);
  return (
    <li className="grant" aria-label={grant.name}>
      <div className="grant-name">
        {site ? <Server /> : <Folder />}
        <div className="grow" title={grant.path}>
          <div className="truncate">{grant.name}</div>
          <div className="truncate hint">{grant.path}</div>
        </div>
        {!site && !missing && <FileMenu target={{ kind: "grant", ...which }} name={grant.name} />}
        <IconButton icon={X} label={t.revoke(grant.name)} onClick={() => revoke.mutate(which)} />
      </div>
      {missing && (
        <Notice tone="warning" icon={FolderX}>
          {t.missing}
        </Notice>
      )}
      <Switch
        label={t.mayWrite}
        checked={grant.orchestratorWrite}
        onChange={(enabled) => setWrite.mutate({ ...which, enabled })}
      />
      <Problem error={revoke.error ?? setWrite.error} />
    </li>
  );
}
