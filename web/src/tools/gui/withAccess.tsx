import type { ComponentType } from "react";
import { useRead } from "../../core/api/queries";
import type { Args, Bot } from "../../core/api/types";
import { type Language, useText } from "../../core/i18n/language";
import { LazySection } from "../../core/ui/Section";

/** An entry of the sidebar that is absent while the Bot has no Access to the device. */
export function withAccess(
  hand: Args<"handStatus">["hand"],
  titles: Record<Language, string>,
  Live: ComponentType<{ slug: string }>,
) {
  return function Entry({ bot: { slug } }: { bot: Bot }) {
    const title = useText(titles);
    const access = useRead("handStatus", { slug, hand }).data?.access;
    return (
      access && (
        <LazySection title={title}>
          <Live slug={slug} />
        </LazySection>
      )
    );
  };
}
