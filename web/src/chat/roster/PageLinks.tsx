import { rosterLinks } from "../../app/layout/features";
import { pageAddress, route } from "../../app/layout/route";
import { useText } from "../../core/i18n/language";
import { useStore } from "../../core/ui/store";
import { Unread } from "./faces";
import { text } from "./text";

type Link = ReturnType<typeof rosterLinks>[number];

/** The links that features add above or below the rows. */
export function PageLinks({ place }: { place: Link["place"] }) {
  return rosterLinks()
    .filter((link) => link.place === place)
    .map((link) => <PageLink key={link.page} {...link} />);
}

function PageLink({ page, icon: Icon, title, useBadge = () => 0 }: Link) {
  const t = useText(text);
  const label = useText(title);
  const count = useBadge() ?? 0;
  return (
    <a
      className="roster-link"
      href={pageAddress(page)}
      title={label}
      aria-current={useStore(route).page === page && "page"}
    >
      <Icon />
      <span className="grow truncate">{label}</span>
      <Unread count={count} label={t.badge(count)} />
    </a>
  );
}
