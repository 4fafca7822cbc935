import "./groups.css";
import { useState } from "react";
import { Avatar } from "../../bots/identity/Avatar";
import { useRead } from "../../core/api/queries";
import { useText } from "../../core/i18n/language";
import { text } from "./text";

const MOST_SHOWN = 100;

interface BotChecklistProps {
  chosen: string[];
  except?: string[];
  onChange(chosen: string[]): void;
}

/** Picks among the Bots that can join a Group. */
export function BotChecklist({ chosen, except = [], onChange }: BotChecklistProps) {
  const t = useText(text);
  const [query, setQuery] = useState("");
  const sought = query.trim().toLowerCase();
  const bots = (useRead("list", {}).data?.bots ?? []).filter(
    ({ slug, standing }) => standing !== "archived" && standing !== "cold" && !except.includes(slug),
  );
  const found = bots.filter(({ displayName, roles }) =>
    [displayName, ...roles].some((it) => it.toLowerCase().includes(sought)),
  );
  return (
    <fieldset className="bot-checklist">
      <legend>
        {t.bots} <span className="hint">{chosen.length > 0 && t.chosen(chosen.length)}</span>
      </legend>
      {bots.length > 6 && (
        <input
          className="input"
          type="search"
          aria-label={t.findBot}
          placeholder={t.findBot}
          value={query}
          onChange={(event) => setQuery(event.target.value)}
          onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
        />
      )}
      <div>
        {found.slice(0, MOST_SHOWN).map(({ slug, displayName, roles, description }) => (
          <label key={slug} className="inline">
            <Avatar slug={slug} size={26} />
            <strong className="truncate">{displayName}</strong>
            <span className="grow truncate hint">{roles.join(", ") || description}</span>
            <input
              type="checkbox"
              checked={chosen.includes(slug)}
              onChange={({ target }) =>
                onChange(target.checked ? [...chosen, slug] : chosen.filter((it) => it !== slug))
              }
            />
          </label>
        ))}
        {found.length === 0 && <p className="hint">{bots.length > 0 ? t.noMatch : t.nobodyLeft}</p>}
        {found.length > MOST_SHOWN && <p className="hint">{t.moreFound(found.length - MOST_SHOWN)}</p>}
      </div>
    </fieldset>
  );
}
