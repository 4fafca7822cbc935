import { language } from "../../core/i18n/language";
import { createSavedStore, createStore } from "../../core/ui/store";

/** The section of Settings that is open, if any. */
export const openSettings = createStore<string | undefined>(undefined);

export const theme = createSavedStore<"system" | "light" | "dark">("theme", "system");

function apply(): void {
  document.documentElement.dataset.theme = theme.get();
  document.documentElement.lang = language.get();
}

apply();
theme.subscribe(apply);
language.subscribe(apply);
