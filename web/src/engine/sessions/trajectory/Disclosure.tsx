import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";

interface DisclosureProps {
  summary: ReactNode;
  startsOpen?: boolean;
  tone?: string;
  children: ReactNode;
}

/** A line that unfolds. What is inside is drawn only while it is open. */
export function Disclosure({ summary, startsOpen = false, tone = "plain", children }: DisclosureProps) {
  const [open, setOpen] = useState(startsOpen);
  return (
    <details
      className="disclosure"
      data-tone={tone}
      open={open}
      onToggle={(event) => setOpen(event.currentTarget.open)}
    >
      <summary>
        <ChevronRight />
        {summary}
      </summary>
      {open && <div>{children}</div>}
    </details>
  );
}
