import { Star } from "lucide-react";
import { Avatar } from "../../bots/identity/Avatar";
import type { Schemas } from "../../core/api/types";
import { formats } from "../../core/i18n/formats";
import { useText } from "../../core/i18n/language";
import { text } from "./text";

/** The repository always stands beside the name, which its author may choose freely. */
export function Summary({ listing }: { listing: Schemas["Listing"] }) {
  const t = useText(text);
  const { count } = useText(formats);
  return (
    <span className="market-summary">
      <Avatar slug={listing.id} size={40} />
      <span>
        <span className="market-names">
          <strong className="truncate">{listing.name}</strong>
          <span className="hint truncate">{listing.repository}</span>
        </span>
        {listing.description && <span className="market-description">{listing.description}</span>}
        {listing.roles.length > 0 && (
          <span className="market-roles">
            {listing.roles.map((role) => (
              <span key={role} className="tag">
                {role}
              </span>
            ))}
          </span>
        )}
      </span>
      <span className="hint market-stars">
        <Star role="img" aria-hidden={false} aria-label={t.stars} /> {count(listing.stars)}
      </span>
    </span>
  );
}
