import { useText } from "../i18n/language";
import { Button } from "./Button";
import { Loading, Problem } from "./Feedback";
import { text } from "./text";

interface Pages {
  data?: unknown;
  error: Error | null;
  hasNextPage: boolean;
  isFetchingNextPage: boolean;
  fetchNextPage(): void;
  refetch(): void;
}

/** The foot of a paged list: its first load, its fault, or the way to its next page. */
export function ShowMore({ pages }: { pages: Pages }) {
  const t = useText(text);
  if (!pages.data) return <Loading error={pages.error} retry={pages.refetch} />;
  if (pages.error) return <Problem error={pages.error} retry={pages.refetch} />;
  if (!pages.hasNextPage) return null;
  return (
    <Button small variant="quiet" busy={pages.isFetchingNextPage} onClick={() => pages.fetchNextPage()}>
      {t.showMore}
    </Button>
  );
}
