import { useState } from "react";
import { useText } from "../../core/i18n/language";
import { figures, type Report } from "./figures";
import { text } from "./text";

export function Rows({ usage }: { usage: Report }) {
  const t = useText(text);
  const f = useText(figures);
  const [open, setOpen] = useState(false);
  return (
    <details className="usage-rows" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{t.details}</summary>
      {usage.truncated && <p className="hint">{t.truncated}</p>}
      {open && (
        <div>
          <table>
            <thead>
              <tr>
                {[t.day, t.role, t.model, t.requests, t.input, t.cached, t.output, t.cost].map((heading) => (
                  <th key={heading}>{heading}</th>
                ))}
              </tr>
            </thead>
            <tbody>
              {usage.rows.map(({ day, role, provider, model, totals }) => (
                <tr key={[day, role, provider, model].join()}>
                  <td>{f.day(day)}</td>
                  <td>{t.roles[role]}</td>
                  <td>{`${provider}:${model}`}</td>
                  <td>{f.exact(totals.requests)}</td>
                  <td>{f.exact(totals.input)}</td>
                  <td>{f.exact(totals.cachedInput)}</td>
                  <td>{f.exact(totals.output)}</td>
                  <td>{f.dollars(totals.cost)}</td>
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
    </details>
  );
}
