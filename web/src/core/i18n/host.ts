import { createStore, useStore } from "../ui/store";
import { type Catalog, translate } from "./catalog";
import { language } from "./language";
import { wordingOf } from "./wordings";

const chinese = createStore<Catalog | undefined>(undefined);

async function load(): Promise<void> {
  if (language.get() !== "zh-CN" || chinese.get()) return;
  const loaded = await import("./chinese").catch(() => undefined);
  if (loaded) chinese.set(loaded.catalog);
}

language.subscribe(load);
void load();

/** Puts the Host's own words, never a person's or a Bot's, in the chosen language. */
export function useHostWords(): (english: string) => string {
  const catalog = useStore(chinese);
  return useStore(language) === "zh-CN" && catalog ? (english) => translate(catalog, wordingOf(english)) : String;
}

export function HostWords({ children }: { children: string }) {
  return useHostWords()(children);
}
