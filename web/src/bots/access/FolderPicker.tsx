import "./access.css";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ArrowUp, ChevronRight, Folder } from "lucide-react";
import { useState } from "react";
import { queryFor, useWrite } from "../../core/api/queries";
import type { Bot, Grant } from "../../core/api/types";
import { useText } from "../../core/i18n/language";
import { Button, IconButton } from "../../core/ui/Button";
import { Choice } from "../../core/ui/Choice";
import { Dialog, DialogActions } from "../../core/ui/Dialog";
import { Loading, Problem } from "../../core/ui/Feedback";
import { lazy } from "../../core/ui/lazy";
import { siteOf } from "./site";
import { text } from "./text";

const MachineChoice = lazy(() => import("../../tools/workers/MachineChoice"));

interface FolderPickerProps {
  bot: Bot;
  onGranted?(grant: Grant): void;
  onClose(): void;
}

/** Browses the folders of the Host or a worker. It grants exactly the path that its field shows. */
export default function FolderPicker({ bot, onGranted, onClose }: FolderPickerProps) {
  const t = useText(text);
  const [opened, setOpened] = useState<string>();
  const [typed, setTyped] = useState<string>();
  const [permission, setPermission] = useState("writable");
  const listing = useQuery({ ...queryFor("folders", { path: opened }), gcTime: 0, placeholderData: keepPreviousData });
  const grant = useWrite("grantCreate");
  const here = listing.data;
  const path = typed ?? (listing.isPlaceholderData ? undefined : here?.path) ?? opened ?? "";
  const site = siteOf(path);

  function open(folder: string | null | undefined) {
    setOpened(folder || undefined);
    setTyped(undefined);
    grant.reset();
  }

  function granted(made: { grant: Grant }) {
    onGranted?.(made.grant);
    onClose();
  }

  return (
    <Dialog title={t.grantTo(bot.displayName)} onClose={onClose}>
      <div className="form">
        <MachineChoice site={site} onChange={(chosen) => open(chosen && `${chosen}:/`)} />
        <form
          className="inline"
          onSubmit={(event) => {
            event.preventDefault();
            open(path);
          }}
        >
          <IconButton icon={ArrowUp} label={t.up} disabled={!here?.parent} onClick={() => open(here?.parent)} />
          <input
            className="input"
            aria-label={site ? t.pathOn(site) : t.path}
            spellCheck={false}
            autoCapitalize="off"
            value={path}
            onChange={(event) => setTyped(event.target.value)}
          />
          <Button type="submit">{t.open}</Button>
        </form>
        <div className="folder-list">
          {!here && <Loading error={listing.error} />}
          {here?.folders.map((folder) => (
            <button key={folder.path} type="button" onClick={() => open(folder.path)}>
              <Folder />
              <span className="grow truncate">{folder.name}</span>
              <ChevronRight />
            </button>
          ))}
          {here?.folders.length === 0 && <p className="hint">{t.empty}</p>}
          {here?.truncated && <p className="hint">{t.truncated}</p>}
        </div>
        <Choice
          label={t.permission}
          value={permission}
          onChange={(chosen) => setPermission(chosen)}
          options={[
            { value: "writable", label: t.writable, detail: t.writableMeans },
            { value: "read-only", label: t.readOnly, detail: t.readOnlyMeans },
          ]}
        />
        <Problem error={grant.error} />
        <DialogActions>
          <Button
            variant="primary"
            busy={grant.isPending}
            // The picker starts in the home folder, which one stray click must not give away.
            disabled={!(typed ?? opened)?.trim() || (!typed && opened === `${site}:/`)}
            onClick={() =>
              grant.mutate({ slug: bot.slug, path, readOnly: permission === "read-only" }, { onSuccess: granted })
            }
          >
            {t.confirm}
          </Button>
        </DialogActions>
      </div>
    </Dialog>
  );
}
