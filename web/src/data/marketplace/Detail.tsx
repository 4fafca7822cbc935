import { useQuery } from "@tanstack/react-query";
import { ArrowLeft, CircleCheck, Download, ExternalLink, Flag } from "lucide-react";
import { useState } from "react";
import { RichText } from "../../chat/messaging/markdown/RichText";
import { queryFor, useWrite } from "../../core/api/queries";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { Dialog, DialogActions } from "../../core/ui/Dialog";
import { Loading, Notice, Problem } from "../../core/ui/Feedback";
import { TextAreaField } from "../../core/ui/Field";
import { InstallDialog } from "./InstallDialog";
import { Summary } from "./Summary";
import { text } from "./text";

interface Props {
  id: string;
  shared: boolean;
  onBack(): void;
  onCreated(bot: { slug: string }): void;
}

export function Detail({ id, shared, onBack, onCreated }: Props) {
  const t = useText(text);
  const { data, error, refetch } = useQuery({ ...queryFor("marketplaceGet", { id }), gcTime: 0 });
  const [asking, setAsking] = useState<"install" | "report">();
  const [reported, setReported] = useState(false);
  const close = () => setAsking(undefined);
  return (
    <div className="market">
      <div className="market-bar">
        <Button small variant="quiet" icon={ArrowLeft} autoFocus onClick={onBack}>
          {t.back}
        </Button>
        {data && (
          <>
            <a className="link" href={data.listing.url} target="_blank" rel="noopener noreferrer">
              GitHub <ExternalLink />
            </a>
            {shared && !reported && (
              <Button small variant="quiet" icon={Flag} onClick={() => setAsking("report")}>
                {t.report}
              </Button>
            )}
            <Button variant="primary" icon={Download} onClick={() => setAsking("install")}>
              {t.install}
            </Button>
          </>
        )}
      </div>
      {reported && (
        <Notice tone="good" icon={CircleCheck}>
          {t.reported}
        </Notice>
      )}
      {data ? (
        <>
          <Summary listing={data.listing} />
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: so that the keyboard can scroll it */}
          <section className="market-scroll market-readme" aria-label="README" tabIndex={0}>
            {data.readme ? (
              <RichText source={data.readme} base={data.readmeUrl ?? data.listing.url} />
            ) : (
              <p className="market-empty">{data.readme === "" ? t.noReadme : t.unreadReadme}</p>
            )}
          </section>
        </>
      ) : (
        <Loading error={error} retry={refetch} />
      )}
      {data && asking === "install" && <InstallDialog listing={data.listing} onCreated={onCreated} onClose={close} />}
      {asking === "report" && <ReportDialog id={id} onReported={() => setReported(true)} onClose={close} />}
    </div>
  );
}

function ReportDialog({ id, onReported, onClose }: { id: string; onReported(): void; onClose(): void }) {
  const t = useText(text);
  const [reason, setReason] = useState("");
  const report = useWrite("marketplaceReport");
  function done() {
    onReported();
    onClose();
  }
  return (
    <Dialog title={t.reportTitle} onClose={onClose}>
      <form
        className="form"
        onSubmit={(event) => {
          event.preventDefault();
          report.mutate({ id, reason }, { onSuccess: done });
        }}
      >
        <TextAreaField
          label={t.reason}
          hint={t.reasonHint}
          rows={3}
          maxLength={1000}
          name="reason"
          value={reason}
          onChange={setReason}
        />
        <Problem error={report.error} />
        <DialogActions>
          <Button type="submit" variant="danger" busy={report.isPending}>
            {t.report}
          </Button>
        </DialogActions>
      </form>
    </Dialog>
  );
}
