import { ArrowLeft } from "lucide-react";
import type { ReactNode } from "react";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { text } from "./dialogText";

interface PanesProps {
  list: ReactNode;
  /** Shown until something is chosen. */
  prompt: string;
  children: ReactNode;
  onBack(): void;
}

/** A list beside what is chosen from it. A narrow screen shows one at a time. */
export function Panes({ list, prompt, children, onBack }: PanesProps) {
  const t = useText(text);
  return (
    <div className="memory-panes" data-chosen={!!children}>
      <div className="memory-list">{list}</div>
      <div className="memory-detail">
        <div className="memory-back">
          <Button small variant="quiet" icon={ArrowLeft} onClick={onBack}>
            {t.back}
          </Button>
        </div>
        {children || <p className="memory-empty">{prompt}</p>}
      </div>
    </div>
  );
}
