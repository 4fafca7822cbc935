import { useQuery } from "@tanstack/react-query";
import { queryFor } from "../../core/api/queries";
import type { Bot } from "../../core/api/types";

export function useBot(slug: string | undefined): Bot | undefined {
  return useQuery({ ...queryFor("list", {}), select: ({ bots }) => bots.find((bot) => bot.slug === slug) }).data;
}
