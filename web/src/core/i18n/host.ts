import { createStore, useStore } from "../ui/store";
import { type Catalog, translate } from "./catalog";
import reworded from "./en.json";
import { language } from "./language";
import { wordingOf } from "./wordings";

/** Sentences that the Host words for a Bot or a terminal, as they are said to the person who has the app open. */
const toThePerson: Catalog = new Map(Object.entries(reworded));
const chinese = createStore<Catalog | undefined>(undefined);

async function load(): Promise<void> {
  if (language.get() !== "zh-CN" || chinese.get()) return;
  const loaded = await import("./chinese").catch(() => undefined);
  if (loaded) chinese.set(loaded.catalog);
}

language.subscribe(load);
void load();

/** Puts the Host's own words, never a person's or a Bot's, in the chosen language. `params` replace its own. */
export function useHostWords(params?: Record<string, string>): (english: string) => string {
  const loaded = useStore(chinese);
  const catalog = (useStore(language) === "zh-CN" && loaded) || toThePerson;
  return (english) => {
    const { id, params: own } = wordingOf(english);
    const replaced = Object.entries(params ?? {}).filter(([name]) => typeof own[name] === "string");
    return translate(catalog, { id, params: { ...own, ...Object.fromEntries(replaced) } });
  };
}

export function HostWords({ children }: { children: string }) {
  return useHostWords()(children);
}
