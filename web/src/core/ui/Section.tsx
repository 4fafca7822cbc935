import "./section.css";
import { ChevronRight } from "lucide-react";
import { createContext, type ReactNode, useContext, useId, useState } from "react";
import { createPortal } from "react-dom";
import { createSavedStore, useStore } from "./store";

const savedFolds = createSavedStore<Record<string, boolean>>("sidebarFolds", {});

interface FoldProps {
  id: string;
  startsFolded?: boolean;
  /** Draws something else in the `Section`'s place, given its title. */
  standIn?(title: string): ReactNode;
}

const FoldContext = createContext<FoldProps>({ id: "" });

/** Gives the `Section` inside it a name under which this browser remembers whether it is folded. */
export function Fold({ children, ...fold }: FoldProps & { children: ReactNode }) {
  return <FoldContext value={fold}>{children}</FoldContext>;
}

/** For an entry that should read nothing while it is folded. */
export function useFolded(): boolean {
  const { id, startsFolded = false } = useContext(FoldContext);
  return useStore(savedFolds)[id] ?? startsFolded;
}

/** One titled entry of the Channel sidebar. Its children stay mounted while folded, as they may hold a dialog. */
export function Section({ title, action, children }: { title: string; action?: ReactNode; children: ReactNode }) {
  const titleId = useId();
  const { id, standIn } = useContext(FoldContext);
  const folded = useFolded();
  const setFolded = (value: boolean) => savedFolds.set({ ...savedFolds.get(), [id]: value });
  if (standIn) return standIn(title);
  return (
    <section className="section" aria-labelledby={titleId}>
      <header>
        <h3 id={titleId}>
          <button type="button" aria-expanded={!folded} onClick={() => setFolded(!folded)}>
            <ChevronRight />
            {title}
          </button>
        </h3>
        {/* What an action does shows below it. */}
        <div onClickCapture={() => setFolded(false)}>{action}</div>
      </header>
      <div className="section-body" hidden={folded}>
        {children}
      </div>
    </section>
  );
}

const ActionSlot = createContext<HTMLElement | null>(null);

/** For an entry that is seldom needed: neither its code nor its data is fetched until it is unfolded. */
export function LazySection({ title, children }: { title: string; children: ReactNode }) {
  const [slot, setSlot] = useState<HTMLElement | null>(null);
  return (
    <Section title={title} action={<div ref={setSlot} className="inline" />}>
      {!useFolded() && <ActionSlot value={slot}>{children}</ActionSlot>}
    </Section>
  );
}

/** One titled part of a page. */
export function Panel({ title, children }: { title: string; children: ReactNode }) {
  const titleId = useId();
  const [slot, setSlot] = useState<HTMLElement | null>(null);
  return (
    <section className="panel" aria-labelledby={titleId}>
      <header className="inline">
        <h2 id={titleId} className="grow">
          {title}
        </h2>
        <div ref={setSlot} className="inline" />
      </header>
      <div className="section-body">
        <ActionSlot value={slot}>{children}</ActionSlot>
      </div>
    </section>
  );
}

/** Puts a button beside the heading of the `LazySection` or `Panel` around it. */
export function SectionAction({ children }: { children: ReactNode }) {
  const slot = useContext(ActionSlot);
  return slot && createPortal(children, slot);
}
