import { CircleAlert, LoaderCircle, type LucideIcon } from "lucide-react";
import { type ReactNode, type Ref, useId } from "react";
import { createPortal } from "react-dom";
import { Refused, Unreachable } from "../api/client";
import { writeErrors } from "../api/queries";
import { useHostWords } from "../i18n/host";
import { useText } from "../i18n/language";
import { Button } from "./Button";
import { text } from "./text";
import { useCorrection } from "./useCorrection";

interface NoticeProps {
  tone: "info" | "good" | "warning" | "danger";
  icon: LucideIcon;
  action?: ReactNode;
  ref?: Ref<HTMLDivElement>;
  children: ReactNode;
}

export function Notice({ tone, icon: Icon, action, ref, children }: NoticeProps) {
  return (
    <div ref={ref} className="notice" data-tone={tone} role={tone === "danger" ? "alert" : "status"}>
      <Icon />
      <div>{children}</div>
      {action}
    </div>
  );
}

/** An error of the Host's that has no translation keeps its English, after a line that says what it is. */
export function ErrorText({ error, params }: { error: Error; params?: Record<string, string> }) {
  const t = useText(text);
  const said = useHostWords(params)(error.message);
  if (error instanceof Unreachable) return t.unreachable;
  return error instanceof Refused && said === error.message ? t.untranslated(said) : said;
}

function reveal(notice: HTMLElement | null): void {
  notice?.scrollIntoView({ block: "nearest" });
}

interface ProblemProps {
  lead?: string;
  retry?(): void;
}

/**
 * Shows an error, if there is one. In a form, a failed write's shows under the field that it names, and goes when that
 * is edited. Without such a field it is scrolled to, as the form may be taller than the screen.
 */
export function Problem({ error, ...rest }: ProblemProps & { error?: Error | null }) {
  return error ? <Shown error={error} {...rest} /> : null;
}

function Shown({ error, lead, retry }: ProblemProps & { error: Error }) {
  const t = useText(text);
  const id = useId();
  const { anchor, field, corrected } = useCorrection(error, id);
  const action = retry && (
    <Button small onClick={() => retry()}>
      {t.tryAgain}
    </Button>
  );
  const said = (
    <>
      {lead && <strong>{lead} </strong>}
      <ErrorText error={error} params={field ? { argument: t.thisField } : undefined} />
    </>
  );
  const shown = field ? (
    createPortal(
      <p id={id} ref={reveal} className="field-error" role="alert">
        {said}
      </p>,
      field,
    )
  ) : (
    <Notice tone="danger" icon={CircleAlert} action={action} ref={retry ? undefined : reveal}>
      {said}
    </Notice>
  );
  return (
    <>
      {!corrected && shown}
      {writeErrors.has(error) && <span ref={anchor} hidden />}
    </>
  );
}

/** Stands in for something not yet loaded: a spinner, or why it failed. */
export function Loading({ error, retry }: { error?: Error | null; retry?(): void }) {
  const t = useText(text);
  return (
    <div className="loading">
      {error ? (
        <Problem error={error} retry={retry} />
      ) : (
        <LoaderCircle className="spin" role="img" aria-hidden={false} aria-label={t.loading} />
      )}
    </div>
  );
}

/** Stands in for a page whose code is on its way. */
export const Spinner = () => <Loading />;

/** Fills a pane that has nothing else to show. */
export function Placeholder({ icon: Icon, title, children }: { icon: LucideIcon; title: string; children: ReactNode }) {
  return (
    <div className="placeholder">
      <Icon />
      <h1>{title}</h1>
      {children}
    </div>
  );
}
