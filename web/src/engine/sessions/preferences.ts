import { createSavedStore, useStore } from "../../core/ui/store";

interface View {
  range: "current" | "all";
  byWorkspace: boolean;
  /** The workspaces whose groups are folded. */
  folded: string[];
}

const DEFAULT: View = { range: "current", byWorkspace: false, folded: [] };

const views = createSavedStore<Record<string, View>>("sessionViews", {});

/** How this browser lists one Bot's Sessions. */
export function useView(slug: string): [View, (change: Partial<View>) => void] {
  const view = { ...DEFAULT, ...useStore(views)[slug] };
  return [view, (change) => views.set({ ...views.get(), [slug]: { ...view, ...change } })];
}
