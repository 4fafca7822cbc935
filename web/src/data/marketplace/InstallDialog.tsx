import { useQuery } from "@tanstack/react-query";
import { GitCommitHorizontal, TriangleAlert } from "lucide-react";
import { useState } from "react";
import { queryFor, refresh, useWrite } from "../../core/api/queries";
import type { Schemas } from "../../core/api/types";
import { formats } from "../../core/i18n/formats";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { Dialog, DialogActions } from "../../core/ui/Dialog";
import { Loading, Notice, Problem } from "../../core/ui/Feedback";
import { TextField } from "../../core/ui/Field";
import { text } from "./text";

interface Props {
  listing: Schemas["Listing"];
  onCreated(bot: { slug: string }): void;
  onClose(): void;
}

export function InstallDialog({ listing: { id, name }, onCreated, onClose }: Props) {
  const t = useText(text);
  const { full } = useText(formats);
  const preview = useQuery({ ...queryFor("marketplacePreview", { id }), gcTime: 0 });
  const [displayName, setDisplayName] = useState(name.slice(0, 80));
  const install = useWrite("marketplaceInstall");
  const commit = preview.data?.commit;
  function submit(sha: string) {
    install.mutate(
      { id, commit: sha, displayName },
      {
        onSuccess: ({ bot }) => refresh("list").then(() => onCreated(bot)),
        // If a push came in between, the commit shown must be the new one before the next try.
        onError: () => preview.refetch(),
      },
    );
  }
  return (
    <Dialog title={t.installTitle(name)} onClose={onClose}>
      <form
        className="form"
        onSubmit={(event) => {
          event.preventDefault();
          if (commit) submit(commit.sha);
        }}
      >
        <Notice tone="warning" icon={TriangleAlert}>
          <strong>{t.thirdParty}</strong> {t.risk}
        </Notice>
        {commit ? (
          <div className="field">
            <h3>{t.latestCommit}</h3>
            <div className="market-commit">
              <GitCommitHorizontal />
              <div>
                <p>
                  <code title={commit.sha}>{commit.sha.slice(0, 7)}</code> {commit.subject}
                </p>
                <p className="hint">{[commit.author, commit.at && full(commit.at)].filter(Boolean).join(" · ")}</p>
                <p className="hint">{preview.data?.gitUrl}</p>
              </div>
            </div>
          </div>
        ) : (
          <Loading error={preview.error} retry={preview.refetch} />
        )}
        <TextField label={t.name} maxLength={80} name="displayName" value={displayName} onChange={setDisplayName} />
        <Problem error={install.error} />
        <DialogActions>
          <Button
            type="submit"
            variant="primary"
            busy={install.isPending}
            disabled={!commit || preview.isFetching || !displayName.trim()}
          >
            {t.install}
          </Button>
        </DialogActions>
      </form>
    </Dialog>
  );
}
