import { createSavedStore } from "../../core/ui/store";

export const collapsed = createSavedStore("rosterCollapsed", false);
/** By section id. */
export const folds = createSavedStore<Record<string, boolean>>("rosterFolds", {});
export const setFolded = (id: string, folded: boolean) => folds.set({ ...folds.get(), [id]: folded });
